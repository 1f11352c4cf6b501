"""The GPU check and the CUDA part of the build, against stand-ins for a card's programs and for nvcc."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT


def script(path, body):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("#!/bin/sh\n" + body)
    Path(path).chmod(0o755)


def with_stand_ins(**settings):
    return os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}"} | settings


def gpu_check(*steps, tests="echo all passed", sanitizer='shift 6; exec "$@"', **settings):
    Path("tools").mkdir(exist_ok=True)
    shutil.copy(ROOT / "tools" / "gpu-check", "tools")
    script("build/giveortake", "echo 'cuda:0  A card'")
    script("build/tests/gpu_tests", tests)
    script("bin/compute-sanitizer", sanitizer)
    return subprocess.run(
        ["tools/gpu-check", *steps], capture_output=True, text=True, env=with_stand_ins(**settings)
    )


def summary(done):
    return [" ".join(line.split()[:2]).rstrip(",") for line in done.stdout.split("Summary\n")[1].splitlines()]


def test_only_the_named_steps_run_and_they_print_as_they_go():
    done = gpu_check("agreement", "kernels", tests='echo "testing $3"; [ "$3" = "[kernels]" ]')
    assert (done.returncode, summary(done)) == (1, ["FAILED agreement", "passed kernels"])
    assert "testing [backends]" in done.stdout
    assert "testing [kernels]" in Path("results/gpu-check/kernels.log").read_text()


def test_an_unknown_step_is_refused_with_the_list():
    done = gpu_check("speed")
    assert done.returncode == 2
    assert "racecheck" in done.stderr


def test_a_step_is_stopped_at_its_limit():
    done = gpu_check("kernels", tests="exec sleep 60", GPU_CHECK_SECONDS="1")
    assert done.returncode == 1
    assert "stopped after 1 s" in done.stdout


@pytest.mark.parametrize(
    ("said", "verdict", "status"),
    [("Error: Device not supported.", "skipped", 0), ("Invalid __shared__ write of size 4 bytes", "FAILED", 1)],
)
def test_a_sanitizer_that_the_host_refuses_is_skipped_but_a_finding_fails(said, verdict, status):
    done = gpu_check("memcheck", sanitizer=f"echo '========= {said}'; exit 1")
    assert (done.returncode, summary(done)) == (status, [f"{verdict} memcheck"])


def configure(**settings):
    """The CUDA part alone, which takes a second or two."""
    Path("CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.22)\nproject(trial CXX)\nset(GIVEORTAKE_CUDA ON)\n"
        f'include({ROOT}/cmake/cuda.cmake)\nmessage(STATUS "Has CUDA: ${{GIVEORTAKE_HAS_CUDA}}")\n'
    )
    environment = {key: value for key, value in with_stand_ins(**settings).items() if key != "CUDAARCHS"}
    done = subprocess.run(["cmake", "-G", "Ninja", "-B", "b"], capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return " ".join((done.stdout + done.stderr).split())


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("error: #error -- unsupported GNU version! gcc versions later than 12 are not supported!", "CUDAHOSTCXX"),
        ("fatal error: curand_philox4x32_x.h: No such file or directory", "headers of cuRAND"),
    ],
)
def test_an_nvcc_that_cannot_compile_leaves_a_build_for_the_cpu(said, advice):
    script("bin/nvcc", f"[ $1 = --version ] && echo 'release 12.4' && exit\necho '{said}' >&2; exit 1")
    printed = configure(CUDACXX=str(Path("bin/nvcc").resolve()))
    assert "Has CUDA: OFF" in printed
    assert "CPU only" in printed
    assert advice in printed
    assert said in printed


@pytest.mark.skipif(not shutil.which("nvcc"), reason="this needs nvcc")
@pytest.mark.parametrize(
    ("smi", "built"),
    [("exit 9", "75-real;80-real;86-real;89-real;90"), ("echo 8.9; echo 8.6; echo 8.9", ": 86-real;89 ")],
)
def test_real_code_is_built_for_the_local_cards_or_else_the_common_ones(smi, built):
    script("bin/nvidia-smi", smi)
    assert built in configure()
