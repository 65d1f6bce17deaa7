"""Runs apollo-tune search as a user would, each test in a new folder of the current one."""

import json
import os
import signal
import subprocess
import time
import unittest
from pathlib import Path

SEARCH = ["apollo-tune", "search", "s.json"]
# At its tenth run it starts a process in another session, and both ignore SIGTERM and hang.
HANGS_ONCE = """
echo $1 $2 >> calls
if [ -e hang ] && [ $(wc -l < calls) = 10 ]; then
  trap '' TERM; setsid sleep 200 & echo $$ $! > new; mv new hung; wait
fi
echo $((100 + ($1 - 13) * ($1 - 13) + 10 * ($2 - 2) * ($2 - 2)))
"""
BOWL = {"x": {"from": 1, "to": 40}, "y": {"from": 1, "to": 20}}


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def survivors():
    return [pid for pid in Path("hung").read_text().split() if Path("/proc", pid).exists()]


def write_specification(script, parameters, **members):
    Path("script").write_text(script)
    Path("s.json").write_text(json.dumps({
        "format": "apollo-search-1", "parameters": parameters, "cost": {"stream": "stdout"},
        "command": ["sh", "script", *("{%s}" % name for name in parameters)], **members}, indent=0))


def causes(result):
    return {failure["values"]["x"]: failure["cause"] for failure in result["failures"]}


class Commands(unittest.TestCase):
    def setUp(self):
        self.addCleanup(os.chdir, Path.cwd())
        os.mkdir(self.id())
        os.chdir(self.id())

    def run_search(self, *options, status=0):
        done = subprocess.run([*SEARCH, "--json", *options], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def search(self, *options, status=0):
        return json.loads(self.run_search(*options, status=status).stdout)

    def start_and_hang(self):
        write_specification(HANGS_ONCE, BOWL)
        Path("hang").touch()
        process = subprocess.Popen(
            [*SEARCH, "--json"], stdout=subprocess.PIPE, start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
        self.addCleanup(process.kill)
        self.addCleanup(process.stdout.close)
        wait_until(Path("hung").exists)
        return process

    def check_resumption(self):
        resumed = self.search()
        self.assertEqual(survivors(), [])
        self.assertEqual(len(Path("calls").read_text().splitlines()), resumed["runs"] + 1)
        self.assertEqual(resumed, {**self.search("--journal", "fresh"), "recalled_runs": 9})

    def test_the_cheap_searches_find_the_bottom(self):
        write_specification(HANGS_ONCE, BOWL)
        for method in ("attribute", "factorial"):
            result = self.search("--method", method, "--journal", method)
            self.assertEqual(result["best"]["values"], {"x": "13", "y": "2"})
            self.assertLess(result["tried"], result["combinations"] / 10)
        self.assertEqual(result["shares"][0]["parameters"], ["y"])

    def test_ctrl_c_reports_and_resumes_and_a_second_search_is_kept_out(self):
        process = self.start_and_hang()
        Path("link").symlink_to("s.journal")
        self.assertIn("another search is using it",
                      self.run_search("--journal", "link", status=1).stderr)
        os.killpg(process.pid, signal.SIGINT)
        partial = json.loads(process.communicate()[0])
        self.assertEqual(process.returncode, -signal.SIGINT)
        self.assertEqual((partial["finished"], partial["runs"], partial["failed"]), (False, 9, 0))
        self.assertEqual(survivors(), [])
        self.check_resumption()

    def test_kill_9_ends_the_command_and_resumes(self):
        process = self.start_and_hang()
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        wait_until(lambda: not survivors())
        with open("s.journal", "a") as journal:
            journal.write('{"format": "apollo-jou')
        self.check_resumption()

    def test_failures_have_causes_and_can_be_retried(self):
        write_specification("""[ -e fixed ] || case $1 in
            exit) echo bad value >&2; exit 7;; crash) kill -KILL $$;; mute) exit 0;; esac
            echo ${#1}""", {"x": {"values": ["exit", "crash", "mute", "finest"]}})
        result = self.search()
        self.assertEqual(causes(result), {
            "exit": "exit status 7: bad value", "crash": "signal 9 (Killed)",
            "mute": "stdout is empty"})
        self.assertEqual(result["best"]["cost"], 6)
        Path("fixed").touch()
        self.assertEqual(self.search()["failed"], 3)
        self.assertEqual(self.search("--retry-failed")["best"]["cost"], 4)
        self.assertEqual(self.search()["failed"], 0)

    def test_a_timeout_ends_all_that_the_command_started(self):
        write_specification("setsid sleep 200 & echo $$ $! >> hung; wait",
                            {"x": {"values": ["a", "b"]}}, timeout=1.5)
        self.assertEqual(causes(self.search(status=1)),
                         dict.fromkeys("ab", "it took more than 1.5 s"))
        self.assertEqual(survivors(), [])

    def test_values_reach_the_command_as_they_are(self):
        values = ["a b", "$(touch made); `touch made`", "*", "'\"\\", "two\nlines", "{x}", "é"]
        write_specification("""printf '%s\\0%s\\0' "$1" "$X" >> seen; cat; echo 1""",
                            {"x": {"values": values}}, environment={"X": "{x}"})
        self.search("--budget", str(len(values)))
        seen = Path("seen").read_bytes()
        self.assertEqual(seen.decode(), "".join(f"{value}\0{value}\0" for value in values))
        Path("seen").unlink()
        lines = self.run_search("--dry-run").stdout
        subprocess.run(["sh", "-c", lines], stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(Path("seen").read_bytes(), seen)
        self.assertFalse(Path("made").exists())

    def test_an_earlier_file_is_neither_read_nor_deleted(self):
        Path("out").write_text("0\n")
        write_specification("[ $1 = 1 ] || [ $1 = 3 ] || echo $1 > out",
                            {"x": {"from": 1, "to": 4}}, cost={"file": "out"})
        result = self.search()
        self.assertEqual(causes(result), dict.fromkeys("13", "it did not write out"))
        self.assertEqual([entry["cost"] for entry in result["ranking"]], [2, 4])

    def test_a_cost_after_much_output(self):
        write_specification("seq 50000; seq 50000 >&2; echo $1 >&2; sleep 200 & echo $! > hung",
                            {"x": {"values": [0.5]}}, cost={"stream": "stderr"})
        self.assertEqual((self.search()["best"]["cost"], survivors()), (0.5, []))

    def test_wall_time_covers_the_command(self):
        write_specification("sleep $1", {"x": {"values": [0.1]}}, cost=None)
        self.assertGreaterEqual(self.search()["best"]["cost"], 0.1)

    def test_a_program_that_cannot_start_is_an_error_unless_it_is_a_value(self):
        Path("plain").write_text("touch made")
        Path("plain").chmod(0o755)
        for program, cause in [("absent", "No such file"), ("./script", "Permission denied"),
                               ("./plain", "Exec format error")]:
            write_specification("", BOWL, command=[program, "{x}{y}"])
            self.assertRegex(self.run_search(status=1).stderr,
                             rf's.json:\d+: cannot start "{program}": {cause}')
            self.assertFalse(Path("s.journal").exists())
        write_specification("", {"x": {"values": ["absent", "echo"]}}, command=["{x}", 1])
        self.assertEqual(causes(self.search()),
                         {"absent": 'cannot start "absent": No such file or directory'})


unittest.main()
