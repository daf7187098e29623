<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{{define "font"}}<a:solidFill><a:srgbClr val="333333"/></a:solidFill><a:latin typeface="Calibri"/>{{end}}

{{define "labels"}}
<c:txPr>
	<a:bodyPr rot="{{.}}" vert="horz"/><a:lstStyle/>
	<a:p><a:pPr><a:defRPr sz="900" b="0">{{template "font"}}</a:defRPr></a:pPr><a:endParaRPr lang="en-US"/></a:p>
</c:txPr>
{{end}}

{{define "title"}}{{if .Text}}
<c:title>
	<c:tx><c:rich><a:bodyPr rot="{{.Turn}}" vert="horz"/><a:lstStyle/>
		<a:p><a:r><a:rPr lang="en-US" sz="{{.Size}}" b="{{.Bold}}">{{template "font"}}</a:rPr><a:t>{{escape .Text}}</a:t></a:r></a:p>
	</c:rich></c:tx>
	<c:overlay val="0"/>
</c:title>
{{end}}{{end}}

{{define "fill"}}<a:solidFill><a:srgbClr val="{{.}}"/></a:solidFill>{{end}}
{{define "line"}}<c:spPr><a:ln w="9525">{{template "fill" .}}</a:ln></c:spPr>{{end}}

{{define "numbers"}}
<c:numRef><c:f>{{.Sheet}}!{{.Range.Abs}}</c:f>
	{{if .Values}}<c:numCache><c:formatCode>General</c:formatCode><c:ptCount val="{{len .Values}}"/>{{points .Values false}}</c:numCache>{{end}}
</c:numRef>
{{end}}

{{define "texts"}}
<c:strRef><c:f>{{.Sheet}}!{{.Range.Abs}}</c:f>
	<c:strCache><c:ptCount val="{{len .Values}}"/>{{points .Values true}}</c:strCache>
</c:strRef>
{{end}}

{{define "categories"}}
<c:cat>{{if .X.HasTexts}}{{template "texts" .X}}{{else}}{{template "numbers" .X}}{{end}}</c:cat><c:val>{{template "numbers" .Y}}</c:val>
{{end}}

{{define "ticks"}}
<c:numFmt formatCode="{{decimals .}}" sourceLinked="0"/>{{template "marks"}}
{{end}}

{{define "marks"}}
<c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
{{template "line" "9AA3AE"}}
{{end}}

{{define "grid"}}<c:majorGridlines>{{template "line" "E1E4E8"}}</c:majorGridlines>{{end}}

<c:chartSpace xmlns:c="http://schemas.openxmlformats.org/drawingml/2006/chart" xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main">
<c:roundedCorners val="0"/>
<c:chart>
	{{template "title" title .Title 1100 1 0}}
	<c:autoTitleDeleted val="{{if .Title}}0{{else}}1{{end}}"/>
	<c:plotArea>
		<c:layout/>
		{{if .Bars}}<c:barChart><c:barDir val="{{if .Sideways}}bar{{else}}col{{end}}"/><c:grouping val="stacked"/>
		{{else if .Areas}}<c:areaChart><c:grouping val="stacked"/>
		{{else}}<c:scatterChart><c:scatterStyle val="lineMarker"/>{{end}}
		<c:varyColors val="0"/>
		{{range $i, $series := .Series}}
		{{$overAreas := and $.Areas (eq $i (last $.Series))}}
		{{if $overAreas}}<c:axId val="1"/><c:axId val="2"/></c:areaChart><c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>{{end}}
		<c:ser>
			<c:idx val="{{$i}}"/><c:order val="{{$i}}"/>
			<c:tx>{{template "texts" .Name}}</c:tx>
			{{if $.Bars}}
			<c:spPr>{{template "fill" .Color}}</c:spPr><c:invertIfNegative val="0"/>{{template "categories" .}}
			{{else if $overAreas}}
			<c:spPr><a:ln w="{{emu .Width}}" cap="rnd">{{template "fill" .Color}}</a:ln></c:spPr>
			<c:marker><c:symbol val="none"/></c:marker>{{template "categories" .}}<c:smooth val="0"/>
			{{else if $.Areas}}
			<c:spPr>{{with .Color}}{{template "fill" .}}{{else}}<a:noFill/>{{end}}<a:ln><a:noFill/></a:ln></c:spPr>{{template "categories" .}}
			{{else}}
			<c:spPr><a:ln w="{{emu .Width}}" cap="rnd">
				{{if .NoLine}}<a:noFill/>
				{{else if .Faint}}<a:solidFill><a:srgbClr val="{{.Color}}"><a:alpha val="30000"/></a:srgbClr></a:solidFill>
				{{else}}{{template "fill" .Color}}{{end}}<a:prstDash val="{{.Dash}}"/></a:ln></c:spPr>
			<c:marker>
				{{if or .Markers (eq (len .X.Values) 1)}}
				<c:symbol val="circle"/><c:size val="5"/><c:spPr>{{template "fill" .Color}}<a:ln>{{template "fill" .Color}}</a:ln></c:spPr>
				{{else}}<c:symbol val="none"/>{{end}}
			</c:marker>
			{{if .Below.Values}}
			<c:errBars>
				<c:errDir val="y"/><c:errBarType val="both"/><c:errValType val="cust"/><c:noEndCap val="0"/>
				<c:plus>{{template "numbers" .Above}}</c:plus><c:minus>{{template "numbers" .Below}}</c:minus>{{template "line" .Color}}
			</c:errBars>
			{{end}}
			<c:xVal>{{template "numbers" .X}}</c:xVal><c:yVal>{{template "numbers" .Y}}</c:yVal><c:smooth val="0"/>
			{{end}}
		</c:ser>
		{{end}}
		{{if or .Bars .Areas}}
		{{if .Bars}}<c:gapWidth val="30"/><c:overlap val="100"/><c:axId val="1"/><c:axId val="2"/></c:barChart>
		{{else}}<c:marker val="1"/><c:axId val="1"/><c:axId val="2"/></c:lineChart>{{end}}
		<c:catAx>
			<c:axId val="1"/><c:scaling><c:orientation val="minMax"/></c:scaling><c:delete val="0"/><c:axPos val="{{if .Sideways}}l{{else}}b{{end}}"/>
			{{template "title" title .XTitle 900 0 0}}
			{{/* LibreOffice ignores tickLblSkip, and skips labels only until none overlap. Spaces keep them apart. */}}
			<c:numFmt formatCode="\ \ \ General" sourceLinked="0"/>{{template "marks"}}
			{{/* With no slant at all, LibreOffice breaks crowded labels up instead of skipping some. */}}
			{{if .Sideways}}{{template "labels" 0}}{{else if and .Bars .X.HasTexts}}{{template "labels" -2700000}}{{else}}{{template "labels" -1}}{{end}}
			<c:crossAx val="2"/><c:crosses val="autoZero"/><c:auto val="0"/><c:lblAlgn val="ctr"/><c:lblOffset val="100"/>
			<c:tickLblSkip val="{{.XScale.Step}}"/><c:noMultiLvlLbl val="0"/>
		</c:catAx>
		{{else}}
		<c:axId val="1"/><c:axId val="2"/></c:scatterChart>
		<c:valAx>
			<c:axId val="1"/>
			<c:scaling><c:orientation val="minMax"/>{{if .XScale.Step}}<c:max val="{{.XScale.Max}}"/><c:min val="{{.XScale.Min}}"/>{{end}}</c:scaling>
			<c:delete val="0"/><c:axPos val="b"/>
			{{template "grid"}}{{template "title" title .XTitle 900 0 0}}{{template "ticks" .XScale.Step}}{{template "labels" 0}}
			<c:crossAx val="2"/><c:crosses val="autoZero"/><c:crossBetween val="midCat"/>{{with .XScale.Step}}<c:majorUnit val="{{.}}"/>{{end}}
		</c:valAx>
		{{end}}
		<c:valAx>
			<c:axId val="2"/>
			<c:scaling><c:orientation val="minMax"/>{{with .Max}}<c:max val="{{.}}"/>{{end}}{{with .Min}}<c:min val="{{.}}"/>{{end}}</c:scaling>
			<c:delete val="0"/><c:axPos val="{{if .Sideways}}b{{else}}l{{end}}"/>{{template "grid"}}
			{{if .Sideways}}{{template "title" title .YTitle 900 0 0}}{{else}}{{template "title" title .YTitle 900 0 -5400000}}{{end}}
			{{if .Thousands}}<c:numFmt formatCode="#,##0" sourceLinked="0"/>{{template "marks"}}{{else}}{{template "ticks" .Step}}{{end}}
			{{template "labels" 0}}
			<c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="{{if .Bars}}between{{else}}midCat{{end}}"/>
			{{with .Step}}<c:majorUnit val="{{.}}"/>{{end}}
		</c:valAx>
		<c:spPr><a:noFill/></c:spPr>
	</c:plotArea>
	{{if .HasLegend}}
	<c:legend><c:legendPos val="b"/>
		{{range $i, $series := .Series}}{{if .Unlisted}}<c:legendEntry><c:idx val="{{$i}}"/><c:delete val="1"/></c:legendEntry>{{end}}{{end}}
		<c:overlay val="0"/>{{template "labels" 0}}
	</c:legend>
	{{end}}
	<c:plotVisOnly val="0"/><c:dispBlanksAs val="gap"/>
</c:chart>
<c:spPr>{{template "fill" "FFFFFF"}}<a:ln w="9525">{{template "fill" "C4CAD2"}}</a:ln></c:spPr>
</c:chartSpace>
