import signal
import subprocess
import sys
import urllib.request

import facespace as fs

# The command, as if the training libraries were not installed.
COMMAND = """import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.modules.update(dict.fromkeys("torch torchvision mlflow hydra dvc skimage sklearn onnx filelock".split()))
from facespace.cli.main import main
main()"""


def test_the_command_prints_its_address_serves_without_training_libraries_and_ends_on_ctrl_c(tmp_path, portraits):
    fs.write_image(tmp_path / "a.jpg", portraits[0][0])
    command = [sys.executable, "-c", COMMAND, "edit", tmp_path, "--no-browser", "--scheme", "frl189"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}api/photos/0") as answer:
                assert b'"doubts":[' in answer.read()
        finally:
            process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith("0 of 1 photos are checked.\n")
    assert process.returncode == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.jpg"]


def test_a_folder_without_photos_is_refused(run, tmp_path):
    assert "holds no photos" in run("edit --no-browser", tmp_path, status=1).err
