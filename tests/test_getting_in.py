"""start.py, the launcher, the wheel and the Keras settings."""

import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

import start
from neuron_lessons import course, launcher
from neuron_lessons.folder import Folder
from tests.chapter_run import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]


def python(code, cwd=ROOT, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    options = {"cwd": cwd, "env": inherited | environment, "capture_output": True, "text": True}
    return subprocess.run([sys.executable, "-c", code], **options)


@pytest.mark.parametrize(
    "version, platform, words",
    [
        ((3, 10), "linux-x86_64", "3.11 to 3.14, and this is 3.10"),
        ((3, 15), "win-amd64", "py -3.13 start.py"),
        ((3, 15), "macosx-arm64", "python3.13 start.py"),
        ((3, 12), "macosx-x86_64", "Intel Mac"),
        ((3, 12), "win-arm64", "WSL"),
        ((3, 12), "win32", "64-bit Python"),
        ((3, 12), "linux-armv7l", "64-bit computer"),
    ],
)
def test_an_unusable_python_is_told_the_remedy(version, platform, words):
    assert words in start.obstacle(version, platform)


@pytest.mark.parametrize("platform", ["linux-x86_64", "linux-aarch64", "macosx-arm64", "win-amd64"])
def test_usable_platforms(platform):
    assert [start.obstacle((3, minor), platform) for minor in range(11, 15)] == [""] * 4


def test_a_free_threaded_python_is_refused_where_jax_has_no_build():
    assert "free-threaded" in start.obstacle((3, 14), "win-amd64", free_threaded=True)
    assert start.obstacle((3, 14), "linux-x86_64", free_threaded=True) == ""


def test_pip_refuses_the_same_pythons():
    too_new = (3, start.NEWEST[1] + 1)
    assert PROJECT["requires-python"] == f">={start.dotted(start.OLDEST)},<{start.dotted(too_new)}"


@pytest.fixture
def installer(tmp_path, monkeypatch):
    """start.py in a scratch folder, with commands recorded instead of run."""

    class Installer:
        commands, failing = [], None

    def succeeds(*command, quiet=False):
        line = " ".join(map(str, command[1:]))
        Installer.commands.append(line)
        if Installer.failing and line.startswith(Installer.failing):
            return False
        if line.startswith("-m venv"):
            start.PYTHON.touch()
        return start.PYTHON.exists()

    (tmp_path / "pyproject.toml").write_text("one")
    for name, value in {"ROOT": "", "VENV": "", "PYTHON": "python", "STAMP": "stamp"}.items():
        monkeypatch.setattr(start, name, tmp_path / value)
    monkeypatch.setattr(start, "succeeds", succeeds)
    return Installer


def test_a_second_run_installs_nothing_until_the_project_changes(installer):
    start.install("[test]")
    installer.commands.clear()
    start.install("[test]"), start.install("")
    assert installer.commands == []
    (start.ROOT / "pyproject.toml").write_text("two")
    start.install("")
    assert installer.commands[-1] == "-m pip install --editable ."


def test_a_half_finished_install_is_repaired(installer):
    installer.failing = "-m pip install"
    with pytest.raises(SystemExit, match="run this again"):
        start.install("")
    installer.failing = None
    start.install("")
    assert "--force-reinstall" in installer.commands[-1]


def test_a_missing_venv_module_is_told_the_remedy(installer):
    installer.failing = "-m venv"
    with pytest.raises(SystemExit, match="python3-venv"):
        start.install("")


def test_an_unusable_python_is_refused_before_anything_is_made(installer, monkeypatch):
    monkeypatch.setattr(start, "NEWEST", (3, 10))
    with pytest.raises(SystemExit, match="Install Python 3.13"):
        start.main([])
    assert not start.PYTHON.exists() and not start.STAMP.exists()


@pytest.mark.parametrize("newest, usable", [(start.NEWEST, True), ((3, 10), False)])
def test_an_environment_is_kept_if_its_python_will_do(tmp_path, monkeypatch, newest, usable):
    script = (ROOT / "start.py").read_text("utf-8")
    (tmp_path / "start.py").write_text(script.replace(str(start.NEWEST), str(newest)), "utf-8")
    # A pip that cannot print its own path, as under C:\Users\Łukasz.
    (tmp_path / "pip.py").write_text("if __name__ == '__main__': raise UnicodeError")
    monkeypatch.setattr(start, "ROOT", tmp_path)
    monkeypatch.setattr(start, "PYTHON", sys.executable)
    assert start.venv_is_usable() == usable


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGTERM that a program can catch")
def test_stopping_start_py_stops_what_it_started(tmp_path):
    shutil.copy(ROOT / "start.py", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    stand_in = tmp_path / start.PYTHON.relative_to(start.ROOT)
    stand_in.parent.mkdir(parents=True)
    stand_in.write_text('#!/bin/sh\ncase "$2" in *launcher) echo $$; exec sleep 60;; esac')
    stand_in.chmod(0o700)
    command = [sys.executable, tmp_path / "start.py"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as script:
        server = int(next(line for line in script.stdout if line.strip().isdigit()))
        script.terminate()
    with pytest.raises(ProcessLookupError):
        os.kill(server, 0)


@pytest.mark.parametrize("name", ["Übung eins", "Łukasz"])
def test_an_editable_install_does_not_depend_on_the_code_page(tmp_path, name):
    clone, site = tmp_path / name, tmp_path / "site"
    (clone / "helpers").mkdir(parents=True)
    (clone / "helpers/__init__.py").write_text("print('found')")
    shutil.copytree(ROOT / "neuron_lessons", clone / "neuron_lessons")
    for file in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / file, clone)
    (wheel,) = WheelBuilder(str(clone)).build(directory=str(tmp_path), versions=["editable"])
    shutil.unpack_archive(wheel, site, "zip")
    (path_file,) = site.glob("*.pth")
    assert path_file.read_bytes().isascii()
    # With -I, -S and `site` first on the path, the course that is installed here stays unseen.
    code = "import site, sys; sys.path += sys.argv[1:]; site.addsitedir('site'); import helpers"
    command = [sys.executable, "-I", "-S", "-c", code, site, sysconfig.get_path("purelib")]
    assert subprocess.check_output(command, cwd=tmp_path, text=True) == "found\n"


def test_libraries_whose_private_parts_we_use_are_capped_and_tried_weekly():
    bounds = {each.name: each.specifier for each in map(Requirement, PROJECT["dependencies"])}
    weekly = (ROOT / ".github/workflows/weekly.yml").read_text("utf-8")
    lifted = re.search(r"pip install --upgrade (.+)", weekly)[1].split()
    assert lifted == ["ipywidgets", "keras", "matplotlib"]
    for name in lifted:
        (oldest,) = (each.version for each in bounds[name] if each.operator == ">=")
        major, minor = oldest.split(".")
        assert f"{major}.{int(minor) + 1}" not in bounds[name]


def test_conda_keeps_to_the_same_bounds():
    lines = re.findall(r"- (\S+>=\S+)", (ROOT / "environment.yml").read_text("utf-8"))
    libraries = {line.replace("-base", "") for line in lines if not line.startswith("python")}
    assert libraries and libraries <= set(PROJECT["dependencies"])


@pytest.mark.thorough
@pytest.mark.parametrize("platform", ["win32", "darwin"])
def test_mypy_passes_as_on_other_systems(platform):
    options = [f"--platform={platform}", f"--cache-dir=.mypy_cache/{platform}"]
    checked = subprocess.run([sys.executable, "-m", "mypy", *options], cwd=ROOT)
    assert checked.returncode == 0


def test_a_file_in_place_of_the_folder_is_explained(tmp_path):
    (tmp_path / "taken").write_text("mine")
    with pytest.raises(SystemExit, match="Name another folder"):
        launcher.main([str(tmp_path / "taken"), "--copy-only"])


@pytest.mark.parametrize(
    "arguments, folder",
    [
        (["--port", "9999", "--no-browser"], "my-lessons"),
        (["--port", "9999", "--no-browser", "class"], "class"),
        (["class", "--port=9999", "--no-browser"], "class"),
        (["--newer", "class", "--port", "9999", "--no-browser"], "class"),
    ],
)
def test_other_options_go_on_to_jupyterlab(tmp_path, monkeypatch, arguments, folder):
    launched = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", launched.extend)
    launcher.main(arguments)
    assert launched == [
        f"--ServerApp.root_dir={(tmp_path / folder).resolve()}",
        "--LabApp.default_url=/lab/tree/00_start_here.ipynb",
        *("--port=9999", "--no-browser"),
    ]


def test_the_wheel_carries_the_lessons_and_switches_the_extension_on(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    names = zipfile.ZipFile(wheel).namelist()
    assert any(name.endswith("jupyter_server_config.d/neuron_lessons.json") for name in names)
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    code = "from neuron_lessons import launcher as l\n"
    code += "l.main(['../out', '--copy-only']); print(l.LESSONS)"
    assert "site" in python(code, cwd=tmp_path / "site").stdout.splitlines()[-1]
    assert Folder(tmp_path / "out").update() == {"current": course.files()}


def test_sliders_come_without_keras():
    code = "import sys, helpers.sliders, helpers.data; print({'keras', 'jax'} & {*sys.modules})"
    assert python(code).stdout.strip() == "set()"


def test_the_learners_keras_settings_do_not_matter(tmp_path):
    (tmp_path / "keras.json").write_text(json.dumps({"backend": "tensorflow", "floatx": "float16"}))
    code = "from helpers.backend import keras\n"
    code += "print(keras.backend.backend(), keras.layers.Dense(1).dtype)"
    ran = python(code, KERAS_HOME=str(tmp_path), KERAS_BACKEND="torch", JAX_PLATFORMS="cuda")
    assert ran.stdout.split() == ["jax", "float32"]


def test_keras_on_another_backend_asks_for_a_restart():
    assert "Restart Kernel" in python("import keras, helpers.backend", KERAS_BACKEND="numpy").stderr


def test_a_jax_that_cannot_load_is_told_the_remedy(tmp_path):
    (tmp_path / "jax.py").write_text("raise ImportError('DLL load failed')")
    assert "Visual C++" in python("import helpers.backend", PYTHONPATH=str(tmp_path)).stderr


def test_the_command_and_the_extension_leave_the_environment_alone():
    code = "import os, sys; before = dict(os.environ)\n"
    code += "import neuron_lessons.launcher, neuron_lessons.server\n"
    code += "print(dict(os.environ) == before, 'helpers' in sys.modules)"
    assert python(code, KERAS_BACKEND="torch").stdout.split() == ["True", "False"]


@pytest.mark.parametrize(
    "own",
    [
        "--xla_force_host_platform_device_count=2",
        "--xla_backend_extra_options=xla_cpu_disable_slp_vectorizer",
    ],
)
def test_a_users_own_xla_flags_stay_beside_ours(own):
    code = "import os, helpers, jax; jax.numpy.ones(1); print(os.environ['XLA_FLAGS'])"
    flags = python(code, XLA_FLAGS=own).stdout
    assert own.partition("=")[2] in flags and "small_while_loop_byte_threshold=262144" in flags
    assert flags.count("--xla_backend_extra_options") == 1
