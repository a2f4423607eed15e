"""The view on terminals of every kind, what it leaves behind, and the pager."""

import re
import subprocess

from walking import MODEL, ROOT, Walk


class Terminals(Walk):
    def assert_restored(self):
        self.terminal.wait_until(lambda _: self.terminal.state("alternate_on") == "0")
        self.assertEqual(self.terminal.state("cursor_flag"), "1")
        self.assertEqual(self.terminal.state("mouse_any_flag"), "0")

    def test_it_is_restored_however_the_view_ends(self):
        self.start("true", "$")
        # A script, since an interactive shell puts the modes back by itself.
        run = self.script("run", f"""trap : INT; ulimit -c 0; modes=$(stty -g)
            sh -c 'echo $$ >~/pid; exec spent explore {MODEL}'
            echo "status $?"; [ "$modes" = "$(stty -g)" ] && echo same modes""")
        for ending, code in [("q", 0), ("C-c", 130), ("-TERM", 143), ("-ABRT", 134)]:
            self.terminal.run(str(run))
            self.terminal.wait_for("q quit")
            if ending.startswith("-"):
                subprocess.run(["sh", "-c", f"kill {ending} $(cat {self.terminal.folder}/pid)"], check=True)
            self.press("" if ending.startswith("-") else ending, f"status {code}", "same modes")
            self.assert_restored()

    def test_it_is_suspended_and_comes_back(self):
        self.start(f"spent explore {MODEL}")
        self.press("3", "[3 Functions]")
        self.press("C-z", "Stopped")
        self.assert_restored()
        self.terminal.run("fg")
        self.press("", "q quit")
        self.press("Down 6", "[6 Source]")
        self.assertEqual(self.terminal.state("mouse_any_flag"), "1")

    def test_it_reads_a_pipe_and_prints_its_commands_at_the_end(self):
        self.start(f"gzip <{MODEL} | spent explore -")
        self.press("4 v p", "any key closes")
        self.assertNotIn("Tree", self.press("Space q", "spent tree FILE --inverted\n$"))

    def test_colours(self):
        for settings, wanted, unwanted in [("", "48;5;", r"\[4[0-7]m"), ("TERM=xterm", r"\[4[0-7]m", "8;5;"),
                                           ("NO_COLOR=1", r"\[7m", r"\[[34][0-8]"),
                                           ("TERM=never-heard-of", "48;5;", r"\[4[0-7]m")]:
            self.start(f"{settings} spent explore {MODEL}")
            self.press("2", ">risk_scores")
            self.assertRegex(self.terminal.screen(colours=True), wanted)
            self.assertNotRegex(self.terminal.screen(colours=True), unwanted)

    def test_ascii_where_the_locale_is_not_utf8(self):
        self.start("LC_ALL=C spent explore examples/parallel/before")
        for key in "2345671":
            screen = self.press(key, f"[{key} ")
            self.assertTrue(screen.isascii(), screen)
            self.assertEqual(screen.count("?"), 1, screen)

    def test_names_stay_text_and_wide_ones_line_up(self):
        screen = self.start(r"printf 'main;行列 5\nmain;\033[31m\007\033[2J 3\nmain;ab 2\n' | "
                            "LANG=xx_XX.UTF-8 spent explore - --input-format folded")
        self.assertIn(r"\x1b[31m\x07\x1b[2J", screen)
        ends = [len(re.search(f"(?m)^.{name} .*?%", screen)[0]) for name in ("行列", "ab")]
        self.assertEqual(ends[0] + 2, ends[1])

    def test_without_a_terminal_it_names_the_plain_command(self):
        for words, plain in [(["explore", MODEL], f"spent {MODEL}"),
                             (["diff", "--explore", MODEL, MODEL], f"spent diff {MODEL} {MODEL}")]:
            ran = subprocess.run(["spent", *words], cwd=ROOT, capture_output=True, text=True)
            self.assertEqual((ran.returncode, ran.stdout), (2, ""))
            self.assertIn(f"use {plain}\n", ran.stderr)


class Pager(Walk):
    def test_only_a_long_answer_on_a_terminal_is_paged(self):
        self.start("export PAGER='wc -l | sed s/^/paged:/'", "$")
        for line, paged in [(f"spent top {MODEL} -n 30", True), (f"spent top {MODEL} -n 5", False),
                            (f"spent top {MODEL} -n 30 | cat", False),
                            (f"SPENT_PAGER= spent tree {MODEL}", False),
                            (f"PAGER=no-such-pager spent tree {MODEL}", False),
                            (f"spent export {MODEL} --to folded", False)]:
            self.terminal.run(f"{line}; echo ended $? {len(line)}")
            screen = self.terminal.wait_for(f"ended 0 {len(line)}")
            self.assertEqual(re.findall(r"paged:\d+", screen), ["paged:32"] if paged else [], line)
            self.assertTrue(paged or re.search("make.unique|source|%", screen), screen)

    def test_less_opens_at_the_top_and_survives_ctrl_c(self):
        self.start(f"spent tree {MODEL} --min 0; echo ended $?", "withVisible", "\n:")
        self.press("C-c G", "(END)")
        self.press("q", "ended 0")
