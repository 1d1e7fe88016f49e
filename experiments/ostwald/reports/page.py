"""Render a report. Jinja escapes every value, so users' text stays text."""

from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined


def write_page(folder: Path, template: str, **content: object) -> None:
    environment = Environment(
        loader=PackageLoader("ostwald.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["fixed"] = _fixed
    page = environment.get_template(template).render(**content)
    (folder / "report.html").write_text(page, encoding="utf-8")


def _fixed(value: float | None, digits: int) -> str:
    return "" if value is None else f"{value:.{digits}f}".replace("-", "\N{MINUS SIGN}")
