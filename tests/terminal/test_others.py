"""Walks through jobs, a comparison and a program, with each figure held to the plain commands' JSON."""

import shutil
import time

from walking import MODEL, Walk, answer, cursor_row, named, status

MARCH = "examples/cluster/march.sacct"


class Jobs(Walk):
    def assert_first_group(self, screen, by):
        command = self.command()
        self.assertIn(f"--by {by}", command)
        group = answer(command)["groups"][0]
        self.assertIn(group["key"][by], cursor_row(screen))
        self.assert_shows(cursor_row(screen), group["jobs"], group["core_hours"], group["cpu_efficiency"])

    def test_from_an_account_to_a_card_and_its_advice(self):
        self.assert_first_group(self.start(f"spent explore {MARCH}"), "account")
        self.assert_first_group(self.press("Enter", "› account physics"), "user")
        self.assert_first_group(self.press("Enter", "› user bram"), "name")
        self.press("Enter s G Enter", "› name lattice", "sorted by wasted")
        job = answer(self.command())["rows"][0]
        card = self.press("Enter", f"Job {job['id']}")
        self.assert_shows(card, job["cores"], job["core_hours"], job["cpu_efficiency"], job["mem_efficiency"])
        self.press("G", "#SBATCH --time=29:00:00")
        self.assertIn("--time=29:00:00", str(answer(f"spent jobs {MARCH} --advise --user bram")))
        self.press("Escape h Left BSpace", " all jobs\n")

    def test_grouping_filtering_and_searching(self):
        self.start(f"spent explore {MARCH}")
        self.press("f j j Enter", "› state ")
        self.assert_first_group(self.press("b g j Enter", " user "), "user")
        self.assertNotIn("physics", self.press("Escape / g e n Enter", ">genomics"))

    def test_from_the_bill_to_the_line(self):
        logs, recording = "tests/data/recording/recorded.sacct", "tests/data/recording/v1"
        self.start(f"spent explore {logs} {recording} --metric cost --rate 9000")
        screen = self.press("j Enter Enter", "[6 Source]")
        line = answer(f"spent top {recording} --by line --jobs {logs} --rate 9000 --metric cost")["rows"][0]
        self.assertGreater(line["self"], 0.1)
        self.assert_shows(cursor_row(screen), line["self"], line["total"], line["fraction"], line["line"])
        self.assertAlmostEqual(answer(self.command())["ranges"][0]["self"], line["self"])
        self.press("Escape", "Job 101")

    def test_with_no_file_it_asks_slurm_and_asks_again(self):
        self.start("true", "$")
        dump = self.terminal.folder / "dump"
        start = int(time.time()) - 7200
        rows = ["JobID|JobName|User|Start|End|Elapsed|AllocCPUS|TotalCPU|State",
                f"7|first|ann|{start}|{start + 3600}|01:00:00|4|01:00:00|COMPLETED"]
        dump.write_text("\n".join([*rows, f"8|second|ann|{start}|Unknown|02:00:00|2|00:00:00|RUNNING", ""]))
        self.script("sacct", f"cat {dump}")
        # No other program of Slurm's is found, whatever this machine has.
        for program in ("spent", "cat"):
            (self.terminal.folder / program).symlink_to(shutil.which(program))
        self.terminal.run(f"PATH={self.terminal.folder} spent explore")
        self.assertRegex(cursor_row(self.press("", "1 running", "q quit")), ">8 .*second +running")
        self.press("Enter", "Job 8", "running")
        rows.append(f"8|second|ann|{start}|{start + 7200}|02:00:00|2|03:00:00|TIMEOUT\n")
        dump.write_text("\n".join(rows))
        self.press("r", "timeout")
        screen = self.press("Escape", "2 jobs")
        job = answer(f"PATH={self.terminal.folder} {self.command()}")["rows"][-1]
        self.assertEqual(job["cpu_efficiency"], 0.75)
        self.assert_shows(cursor_row(screen), job["cores"], job["core_hours"], job["cpu_efficiency"])


class Others(Walk):
    def test_a_comparison(self):
        both = f"{MODEL} examples/r/model-fixed.out"
        screen = self.start(f"spent diff {both} --explore")
        lines = screen.split("verdict")[1].splitlines()[1:-2]
        self.assertEqual(len(lines), 17)
        for line, row in zip(lines, answer(f"spent diff {both}")["rows"]):
            self.assert_shows(line, row["old"], row["new"], row["change"])
        row = named(answer(f"spent diff {both} --sort total")["rows"], "risk_scores")
        screen = self.press("Enter k", ">risk_scores ▼")
        self.assert_shows(status(screen), row["old"], row["new"], row["change"], row["relative"])
        self.assertIn(" risk_scores", cursor_row(self.press("1", "[1 Changes]")))
        screen = self.press("i", "ignore risk_scores")
        total = answer(self.command())["total"]
        self.assert_shows(screen.splitlines()[0], total["old"], total["new"], total["change"])

    def test_a_program(self):
        files = "examples/accelerate/segmented.acc examples/accelerate/segmented.log"
        self.start(f"spent explore {files}")
        whole = answer(f"spent program {files}")
        step = named(whole["graph"]["nodes"], "t4")
        self.assert_shows(cursor_row(self.press("/ t 4 Enter Escape", ">t4")), step["time"])
        self.assertRegex(cursor_row(self.press("Enter", "[2 Text]")), rf" {step['line']} .*fold1Seg")
        self.press("3", whole["findings"][0]["text"][:60])
