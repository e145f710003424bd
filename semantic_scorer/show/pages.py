"""Render the templates as self-contained pages. Every value is escaped."""

from typing import Any


def render_page(name: str, /, **values: Any) -> str:
    """`templates/NAME.html`, which extends `base.html`, with NAME.css and NAME.js inlined."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("semantic_scorer.show"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(f"{name}.html").render(page=name, **values)
