"""The Makefile's settings, read from its dry run."""

import os
import subprocess

from test_fixtures import UTIL, ScratchTest

OBJECT = "build/obj/crc16/baseline.cu.o"


def dry_run(*settings, **environment):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))}
    return subprocess.run(
        ["make", "-C", UTIL.parent, "--dry-run", "--always-make", OBJECT, *settings],
        env=inherited | environment,
        capture_output=True,
        text=True,
        check=False,
    )


def write_program(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


class Settings(ScratchTest):
    def assert_refused(self, result, cause):
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(len(result.stderr.splitlines()), 1)
        self.assertIn(cause, result.stderr)

    def test_other_tools_variables_are_passed_over(self):
        result = dry_run(BUILD="x86_64-conda-linux-gnu", ARCH="x86_64")
        self.assertIn(f"-o {OBJECT}", result.stdout)
        self.assertIn("code=sm_", result.stdout)

    def test_architectures(self):
        self.assertIn("arch=compute_86,code=sm_86", dry_run("ARCH=sm_75,sm_86").stdout)
        self.assert_refused(dry_run("ARCH=90"), 'ARCH is "90"')

    def test_a_missing_or_old_nvcc(self):
        nvcc = self.scratch / "nvcc"
        self.assert_refused(dry_run(f"NVCC='{nvcc}'"), "nvcc not found")
        write_program(nvcc, "echo 'Cuda compilation tools, release 11.8, V11.8.89'")
        self.assert_refused(dry_run(f"NVCC='{nvcc}'"), "is from CUDA 11")

    def test_a_missing_or_old_gcc(self):
        gcc = self.scratch / "g++"
        self.assert_refused(dry_run(f"CXX='{gcc}'"), "is not GCC 16")
        write_program(gcc, "echo 15")
        self.assert_refused(dry_run(f"CXX='{gcc}'"), "is not GCC 16")

    def test_nvcc_gets_a_host_compiler_that_it_accepts(self):
        nvcc = self.scratch / "nvcc"
        write_program(nvcc, '[ "$1" = --version ] && echo "release 13.0, V13.0.88" || [ "$2" = "$ACCEPTED" ]')
        settings = [f"NVCC='{nvcc}'", "CUDAHOSTCXX="]
        for host in (os.environ.get("CXX", "g++"), "g++-14"):
            self.assertIn(f"-ccbin {host} ", dry_run(*settings, ACCEPTED=host).stdout)
        self.assertIn("-ccbin mine ", dry_run(settings[0], "CUDAHOSTCXX=mine", ACCEPTED="mine").stdout)
        self.assert_refused(dry_run(*settings, ACCEPTED="none"), "use CUDA 13.4 or later")
