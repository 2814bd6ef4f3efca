"""`descent-lab export` to a picture: the same board as in the window, on no screen."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

from gui.launch import start_qt
from model.i18n import _
from model.limits import InputError
from model.scene import Scene


def export_picture(path: Path, scene: Scene, panel: str | None) -> None:
    if sys.platform == "linux":  # elsewhere there is always a desktop, and only it knows the fonts
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = start_qt()
    from PySide6.QtCore import QEvent, Qt, qInstallMessageHandler

    from gui import theme
    from gui.board import Board
    from gui.export.pictures import Picture
    from model.lab import Lab
    from model.panels import PANELS
    from model.worker import Task

    entries = {entry.key: entry for entry in PANELS if entry.applies(scene)}
    if panel is not None and panel not in entries:
        raise InputError(
            _("There is no panel “{name}” here. The panels are: {names}.").format(name=panel, names=", ".join(entries))
        )
    if panel:
        scene = replace(scene, view=replace(scene.view, tabs=scene.view.with_tab(panel), cards=(entries[panel].card,)))
    qInstallMessageHandler(lambda *message: None)  # Qt remarks on everything that a screen would have done
    theme.apply(application, dark=False, magnified=1.15)
    lab = Lab(scene.experiment)
    try:
        board = Board(lab)
        board.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        board.resize(*((760, 500) if panel else (1280, 720)))
        board.show()
        for shown in (scene.at(0), scene):  # the axes are chosen at the start, as they are in the window
            board.show_scene(shown)
            application.processEvents()
        while lab.findChildren(Task):  # a sweep, or metrics on many rows, take a moment
            application.processEvents()
            application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
            time.sleep(0.01)
        picture = Picture(board.visible_cards)
        if path.suffix.lower() == ".gif":
            from gui.export import animation

            animation.write_gif(path, list(animation.frames(picture, scene)), lambda share: None)
        else:
            picture.write(path)
    finally:
        lab.close()
