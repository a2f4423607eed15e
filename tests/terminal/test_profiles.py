"""Walks through profiles, with each figure held to the plain commands' JSON."""

import re

from walking import MODEL, ROOT, Walk, answer, cursor_row, named, status

PARALLEL = "examples/parallel/before"


class Profiles(Walk):
    def assert_table(self, screen, rows):
        shown = screen.split("function ")[1].splitlines()[1:-2]
        self.assertGreater(len(rows), 2)
        for line, row in zip(shown, rows):
            self.assertIn(row["name"][:10], line)
            self.assert_shows(line, row["self"], row["fraction"], row["total"])

    def assert_table_is_of_its_command(self, *options):
        command = self.command()
        self.assertRegex(command, ".*".join(map(re.escape, ["spent top", *options])))
        rows = answer(command)["rows"]
        self.assert_table(self.press("Home", ">" + rows[0]["name"][:10]), rows)

    def test_opens_on_the_findings_and_the_hottest_line(self):
        screen = self.start(f"spent explore {MODEL}")
        self.assertIn(answer(f"spent {MODEL}")["findings"][0]["text"], cursor_row(screen))
        line = answer(f"spent top {MODEL} --by line")["rows"][0]
        self.assert_shows(status(screen), line["self"], line["fraction"], line["total"])
        self.assertRegex(screen, r"›.* 14 +scores <- c\(scores, score\)")
        self.assertIn(" 21 ", cursor_row(self.press("j j Enter", "[6 Source]")))
        self.assertIn(" lm", cursor_row(self.press("Enter", "[5 Callers]")))
        self.press("Escape Escape", "[1 Summary]")

    def test_one_selection_goes_through_every_pane(self):
        self.start(f"spent explore {MODEL}")
        calls = answer(f"spent callers lm {MODEL}")
        lm = calls["function"]
        self.assert_shows(status(self.press("2 Right j j j j", ">lm ")), lm["self"], lm["total"])
        self.assert_shows(cursor_row(self.press("3", ">lm ")), lm["self"], lm["total"])
        self.assertRegex(cursor_row(self.press("4", "[4 Tree]")), " lm$")
        screen = self.press("5", "Called by")
        for call in calls["callers"] + calls["callees"][:5]:
            self.assert_shows(re.search(rf".* {re.escape(call['name'])}(  .*)?\n", screen)[0], call["value"])
        self.assertEqual(self.command(), f"spent callers lm {MODEL}")
        line = named(answer(f"spent top {MODEL} --by line")["rows"], 21, "line")
        self.assert_shows(cursor_row(self.press("6", "line 21 leads to lm")), line["self"], line["total"], 21)

    def test_the_flame_graph_zooms_and_inverts(self):
        self.start(f"spent explore {MODEL}")
        self.assertIn("risk_scores", self.press("2 l", ">bootstrap 45.8%"))
        self.assertNotIn("risk_scores", self.press("Enter", "zoom 2.2×"))
        self.press("Escape", "risk_scores")
        self.press("/ m a k e . u Enter", ">make.unique")
        screen = self.press("Escape v", "all, inverted")
        root = named(answer(f"spent tree {MODEL} --inverted --depth 1")["nodes"], "make.unique")
        self.assert_shows(status(screen), root["total"])
        self.assertAlmostEqual(len(re.search(">make[^▏]*", screen)[0]), 80 * root["total"] / 7.75e6, delta=1)

    def test_the_tree_opens_and_closes(self):
        self.start("spent explore examples/haskell/wordfreq.prof")
        nodes = answer("spent tree examples/haskell/wordfreq.prof")["nodes"]
        self.assertNotIn("insert", self.press("4 h h", "▸ count.go.t'"))
        screen = self.press("g *", "isOdd")
        for name in ["main", "count", "insert", "corpus", "word", "isOdd"]:
            total = max(node["total"] for node in nodes if node["name"] == name)
            self.assert_shows(re.search(rf".* {name}(  .*)?\n", screen)[0], total)

    def test_filters_stack_up_and_are_undone(self):
        self.start(f"spent explore {MODEL}")
        self.press("3 / / ^ l m $ / Enter f Escape", "focus lm")
        self.press("/ m a k e . u Enter i Escape", "ignore make.unique")
        self.press("/ / ^ e v a l $ / Enter H Escape", "hide eval")
        self.press("/ m o d e l . f Enter f Escape", "focus lm · focus model.frame.default")
        self.assert_table_is_of_its_command("--focus '^lm$' --also-focus", "--ignore", "--hide '^eval$'")
        self.assertNotIn("focus lm", self.press("u u u u", "· 7.75 s"))
        self.press("U", "focus lm")

    def test_metric_order_and_tidying(self):
        self.start("spent explore tests/data/rprof/recurse.out")
        self.press("3 m s c .", "internals hidden · recursion collapsed")
        self.assert_table_is_of_its_command("--metric", "--hide-internals --collapse --sort total")

    def test_a_window_and_a_track_from_the_timeline(self):
        self.start(f"spent explore {PARALLEL}")
        self.press("7 Space > > > Enter", "window ")
        self.press("t j j Enter 3", "track R 10886", "[3 Functions]")
        self.assert_table_is_of_its_command("--track 'R 10886'", "--window")

    def test_another_run(self):
        self.start("spent explore examples/futhark/signal.json")
        screen = self.press("3 r j Enter g", "/small")
        row = answer("spent top examples/futhark/signal.json --run small")["rows"][0]
        self.assert_shows(cursor_row(screen), row["self"], row["fraction"], row["count"])

    def test_the_heap_over_time(self):
        self.start("spent explore examples/leak/leak.hp")
        peak = answer("spent top examples/leak/leak.hp")["metric"]["total"]
        self.assert_shows(status(self.press("7", "(whole heap)")).split(" of ")[1], peak)
        self.press("2", "make no flame graph")

    def test_the_editor_opens_at_the_line(self):
        self.start("true", "$")
        editor = self.script("editor", 'echo "editing $*"; read -r line')
        self.terminal.run(f"EDITOR='{editor} -x' spent explore {MODEL}")
        self.terminal.wait_for("q quit")
        screen = self.press("6 ] ] e", "editing")
        self.assertIn(f"editing -x +21 {ROOT}/examples/r/model.R", screen.replace("\n", ""))
        self.press("Enter", "[6 Source]", "model.R:21")

    def test_the_mouse(self):
        self.start(f"spent explore {MODEL}")
        self.terminal.mouse(1, 14)
        self.terminal.wait_for("[2 Flame]")
        self.terminal.mouse(9, 60)
        self.terminal.wait_for(">bootstrap")
        self.terminal.mouse(9, 60, button=65)
        self.terminal.wait_for(">fit_once")
        self.press("7", "[7 Timeline]")
        self.terminal.mouse(4, 20, to_column=49)
        self.terminal.wait_for("window 0s..3.9s")

    def test_a_large_window_shows_the_source_beside(self):
        self.start(f"spent explore {MODEL}")
        self.assertNotIn("scores <-", self.press("3", "[3 Functions]"))
        self.terminal.tmux("resize-window", "-x", "170", "-y", "50")
        screen = self.terminal.wait_for("scores <- c(scores, score)")
        self.assertEqual((len(screen.splitlines()), len(screen.splitlines()[-1])), (50, 169))
