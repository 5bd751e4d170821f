"""The half adder's table, in each form that people save."""

HALF_ADDER = "A,B,S,C\n0,0,0,0\n0,1,1,0\n1,0,1,0\n1,1,0,1\n"
ROWS = HALF_ADDER.split()


def lines(pattern, rows=ROWS):
    return "".join(pattern.format(*row.split(","), n=n - 1) + "\n" for n, row in enumerate(rows))


MARKDOWN = lines("| {} | {} | {} | {} |").replace("\n", "\n|:-:|---|--:|-|\n", 1)

FORMS = {
    "commas": HALF_ADDER,
    "semicolons": "sep=;\n" + lines("{};{};{};{}"),
    "tabs": lines("{}\t{}\t{}\t{}"),
    "tabs as padding": lines("{}\t{}\t{}\t{}").replace("0\t", "0\t\t"),
    "spaces": lines("  {}   {} {}  {} "),
    "padded commas": lines("{}, {} , {},\xa0{}"),
    "quotes": lines('"{}","{}", "{}","{}"'),
    "trailing commas": lines("{},{},{},{},,") + ",,,,,\n",
    "empty first column": lines(",{},{},{},{}"),
    "empty column between": lines("{},{},,{},{}"),
    "bar": lines("{} {} | {} {}"),
    "bar without spaces": lines("{} {}|{} {}"),
    "double bar": lines("{} | {} || {} | {}"),
    "bar among commas": lines("{}, {} | {}, {}"),
    "bar as a cell": lines("{},{},|,{},{}"),
    "bar among tabs": lines("{}\t{}\t|\t{}\t{}"),
    "rule": lines("{} {} | {} {}").replace("\n", "\n----+----\n", 1),
    "box": "┌───┬───┐\n" + lines("│ {} │ {} │ {} │ {} │") + "└───┴───┘\n",
    "packed": "A B | S C\n" + lines("{}{} | {}{}", ROWS[1:]),
    "markdown": MARKDOWN,
    "markdown page": f"# Lab 1\n\nAdd 0 and 1, like so:\n\n{MARKDOWN}\nThe sum is S, and 1 + 1 = 10.\n",
    "markdown emphasis": MARKDOWN.replace("A", "**A**").replace("B", "`B`").replace("S", "$S$"),
    "markdown without borders": lines("{} | {} | {} | {}").replace("\n", "\n--|--|--|--\n", 1),
    "title": "Table 1\nHalf adder,,,\n\nInputs,,Outputs,\n" + HALF_ADDER,
    "note": HALF_ADDER + "\nMade in week 1,,,\n",
    "comments": "# a, b, c, d\n" + HALF_ADDER.replace("\n0,1,1,0", "\n# now 0,1\n\n0,1,1,0  # one"),
    "commented header": "# " + HALF_ADDER,
    "repeated header": HALF_ADDER.replace("\n1,0", "\nA,B,S,C\n1,0"),
    "letters": HALF_ADDER.replace("0", "F").replace("1", "t"),
    "words": HALF_ADDER.replace("0", "False").replace("1", "TRUE"),
    "floats": HALF_ADDER.replace("0", "0.0").replace("1", "1.0"),
    "row numbers": lines("{n},{},{},{},{}").replace("-1", ""),
    "named row numbers": lines("{n} {} {} {} {}").replace("-1", "#"),
    "minterm labels": lines("{},{},{},{},m{n}").replace("m-1", "minterm"),
    "remarks": lines("{},{},{},{},case {n}").replace("case -1", "Notes"),
    "no remarks": lines("{},{},{},{},-").replace("-", "Notes", 1),
    "row of dashes": HALF_ADDER.replace("\n", "\n-,-,-,-\n", 1),
    "commas in the header alone": "A, B, S, C\n" + lines("{} {} {} {}", ROWS[1:]),
    "markdown emphasis in cells": MARKDOWN.replace("1", "**1**"),
    "any order": "\n".join([ROWS[0], *ROWS[:0:-1], ROWS[2]]),
    "windows": b"\xef\xbb\xbf" + HALF_ADDER.replace("\n", "\r\n").encode(),
    "utf-16": lines("{}\t{}\t{}\t{}").encode("utf-16"),
}
