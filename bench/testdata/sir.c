/* The built-in model sir, written by hand. It makes so many runs with contacts
   from 4 to 8, and prints the mean of Recovered at the end. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
	const double infectivity = 0.08, duration = 5, dt = 0.25;
	int runs = argc > 1 ? atoi(argv[1]) : 1;
	double sum = 0;
	for (int run = 0; run < runs; run++) {
		double contacts = 4 + 4 * (run + 0.5) / runs;
		double susceptible = 990, infected = 10, recovered = 0;
		for (int step = 0; step < 240; step++) {
			double population = susceptible + infected + recovered;
			double infection = contacts * infectivity * infected * susceptible / population;
			double recovery = infected / duration;
			susceptible -= dt * infection;
			infected += dt * (infection - recovery);
			recovered += dt * recovery;
		}
		sum += recovered;
	}
	printf("%.10g\n", sum / runs);
	return 0;
}
