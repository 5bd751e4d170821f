"""Small programs in the .logic language."""

HALF_ADDER = "def half_adder(x, y) -> (s, c) {\n    s = x ^ y\n    c = x & y\n}\n"
FULL_ADDER = HALF_ADDER + "s1, c1 = half_adder(a, b)\nsum, c2 = half_adder(s1, cin)\ncout = c1 | c2\n"
