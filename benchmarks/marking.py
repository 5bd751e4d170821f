"""Marking a Moodle zip of 300 full adders in mixed formats, with a diagnosis of each wrong one."""

from __future__ import annotations

import csv
import os
import random
import tempfile
from pathlib import Path

from benchmarks.common import NANDNET, print_header, print_row, print_target, run_process
from tests.support import classes

STUDENTS = 300


def main() -> None:
    generator = random.Random(0)
    answers = [answer for _ in range(9) for answer in classes.answers(generator)][:STUDENTS]
    students = {f"Student {at}": files for at, (files, *_) in enumerate(answers)}
    with tempfile.TemporaryDirectory() as name:
        archive, sheet = Path(name, "class.zip"), Path(name, "marks.csv")
        classes.write_class(archive, classes.delivered("moodle", students))
        command = [*NANDNET, "grade", "full_adder", archive, "-o", sheet]
        print_header("Results", "Seconds", "CPU seconds")
        times = []
        for label, options in (("CSV", []), ("CSV and feedback pages", ["--feedback", Path(name, "pages")])):
            before = os.times().children_user
            times.append(run_process(command + options)[0])
            print_row(label, times[-1], os.times().children_user - before)
        rows = {row["student"]: row for row in csv.DictReader(sheet.read_text("utf-8-sig").splitlines())}
    is_exact = [rows[student]["status"] for student in students] == [mark for _, mark, _ in answers]
    circuits = [
        row for row in rows.values() if not row["file"].endswith(".csv")
    ]  # a table has no gate to blame
    is_diagnosed = all(row["diagnosis"] for row in circuits if row["status"] == "wrong")
    target = f"{STUDENTS} students get their intended marks, with diagnosis, in about 10 s"
    print_target(target, times[0], is_exact and is_diagnosed and times[0] <= 10)


if __name__ == "__main__":
    main()
