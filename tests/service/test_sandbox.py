"""What a branch can reach on a worker: in its build, in its tests and in its llc."""

import socket
import subprocess
import unittest

from harness import REGBENCH, Clone, ServiceTest

# Each attempt prints its name and whether it worked.
INCLUDES = "".join(
    f"#include <{name}.h>\n" for name in ("arpa/inet", "fcntl", "signal", "stdio", "sys/stat", "unistd")
)
ATTEMPTS = """
  sockaddr_in To = {AF_INET, htons(@PORT@), {htonl(INADDR_LOOPBACK)}};
  fprintf(stderr, "token=%d signal=%d listener=%d self=%d link=%d own=%d\\n",
          open("@TOKEN@", O_RDONLY) >= 0, kill(@WORKER@, 0) == 0,
          connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&To, sizeof(To)) == 0,
          chmod("/proc/self/exe", 0777) == 0, symlink("@TOKEN@", "link") == 0,
          open("own", O_WRONLY | O_CREAT, 0600) >= 0);
  close(open("../planted", O_WRONLY | O_CREAT, 0600));
  close(open("@FOLDER@/planted", O_WRONLY | O_CREAT, 0600));
"""
CMAKE = """
macro(attempt name)
  execute_process(COMMAND ${ARGN} RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 worked)
  string(APPEND found "${name}=${worked} ")
endmacro()
attempt(token cat @TOKEN@)
attempt(listener bash -c ": </dev/tcp/127.0.0.1/@PORT@")
attempt(source touch ${CMAKE_SOURCE_DIR}/planted)
attempt(cache touch @FOLDER@/worker/worker/toolchains/workspace/planted)
attempt(link ln -s @TOKEN@ ${CMAKE_BINARY_DIR}/link.h)
attempt(own touch ${CMAKE_BINARY_DIR}/own)
message(FATAL_ERROR "${found}")
"""


class Sandbox(ServiceTest):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        cls.use_tls()
        cls.clone = Clone(cls.folder)
        cls.listener = socket.create_server(("127.0.0.1", 0))
        cls.addClassCleanup(cls.listener.close)
        cls.start_coordinator("--remote", cls.clone.remote, "--watch-seconds=0")
        cls.worker = cls.start_worker("worker")

    def filled(self, text):
        text = text.replace("@TOKEN@", str(self.worker_token)).replace("@FOLDER@", str(self.folder))
        text = text.replace("@WORKER@", str(self.worker.process.pid))
        return text.replace("@PORT@", str(self.listener.getsockname()[1]))

    def options(self, files):
        head = self.clone.commit("head", files)
        one_case = ["--targets=ARM", "--suite=codegen", "--filter=ARM/ret_void.ll"]
        return ["--repo", self.clone.folder, "--head", head, *one_case]

    def error_of(self, files):
        with self.assertRaises(RuntimeError) as caught:
            self.regbench("submit", "--wait", *self.options(files))
        self.assertNotIn(self.worker_token.read_text(), str(caught.exception))
        return str(caught.exception)

    def test_llc_reaches_only_its_folder(self):
        options = self.options(self.clone.with_phi_code(self.filled(ATTEMPTS), INCLUDES))
        confined = self.report("submit", *options)["diffs"][0]["text"]
        self.assertIn("token=0 signal=0 listener=0 self=0 link=0 own=1", confined)
        self.assertEqual([*self.folder.rglob("planted")], [])

        # `regbench run` has no sandbox, which shows that the attempts can work.
        free = self.report("run", "--state", self.folder / "local", *options)["diffs"][0]["text"]
        self.assertIn("token=1 signal=1 listener=1 self=1", free)
        self.assertTrue((self.folder / "planted").exists())

    def test_cmake_reaches_only_the_build_folder(self):
        error = self.error_of({"llvm/CMakeLists.txt": self.filled(CMAKE)})
        self.assertIn("token=0 listener=0 source=0 cache=0 link=0 own=1", error)

    def test_the_compiler_cannot_include_the_token(self):
        files = self.clone.with_phi_code("", self.filled('#include "@TOKEN@"\n'))
        self.assertIn("file not found", self.error_of(files))

    def test_a_run_line_cannot_read_the_token(self):
        test = self.filled("; RUN: cat @TOKEN@ | llc -mtriple=arm\n")
        options = self.options({"llvm/test/CodeGen/ARM/token.ll": test})
        run = self.report("submit", *options, "--filter=token.ll")["run"]
        skipped = self.regbench("skipped", run)
        self.assertRegex(skipped, r"Not run: .*\n +llvm/test/CodeGen/ARM/token.ll")
        self.assertNotIn(self.worker_token.read_text(), self.regbench("diff", run) + skipped)

    def test_only_the_remote_is_fetched(self):
        self.clone.git("remote", "add", "other", self.clone.folder)
        self.clone.git("fetch", "-q", "other")
        with self.assertRaisesRegex(RuntimeError, "workers do not fetch from"):
            self.regbench("submit", "--remote=other", *self.options({}))

    def test_a_worker_with_no_sandbox_refuses_work(self):
        command = [REGBENCH, "worker", "--state", self.folder / "unsafe"]
        env = {**self.env, "PATH": str(self.folder)}
        result = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
        self.assertEqual(result.returncode, 2)
        self.assertIn("cannot sandbox", result.stderr)


if __name__ == "__main__":
    unittest.main()
