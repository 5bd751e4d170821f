"""Logic as ANDs and XORs on words of bits, with no names: building it, running it, asking SAT about it."""
