"""Make the README's picture from the demo's page.

Run it as `python -m scripts.screenshot`. It needs the dev extra, and Chromium on PATH.
"""

import tempfile
from pathlib import Path

from semantic_scorer.cli import main
from tests.browser import chromium, visit
from tests.samples import ROOT

WIDTH = 1160


def photograph(source: Path, target: Path) -> None:
    """The page from its top to the end of the first answer."""
    size = {"width": WIDTH, "height": 900}
    with (
        chromium() as browser,
        visit(browser, source.as_uri(), viewport=size, device_scale_factor=1.5) as page,
    ):
        # The system's own font would make the picture differ from machine to machine.
        page.add_style_tag(content="body { font-family: Arial, 'Liberation Sans', sans-serif }")
        first = page.locator(".answer").first.bounding_box()
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": first["y"] + first["height"] + 15}
        page.screenshot(path=target, full_page=True, clip=clip)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(["demo", "--out-dir", folder], standalone_mode=False)
        photograph(Path(folder, "strong.html"), ROOT / "docs" / "report.png")
