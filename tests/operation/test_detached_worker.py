import subprocess
from types import SimpleNamespace

from bozza.app import detached_worker

DETACHED_PROCESS, CREATE_NO_WINDOW = 0x00000008, 0x08000000


def test_on_windows_the_worker_has_a_console_without_a_window(monkeypatch):
    started = {}
    monkeypatch.setattr(detached_worker, "sys", SimpleNamespace(platform="win32", executable="python"))
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: started.update(options))
    detached_worker.DetachedWorker().start()
    assert started["creationflags"] & (DETACHED_PROCESS | CREATE_NO_WINDOW) == CREATE_NO_WINDOW
