"""`grade lab` and `grade data`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from grader.cli import options
from grader.language import _


def _complete_lab(incomplete: str) -> list[str]:
    from grader.labs.registry import labs

    return [name for name in labs() if name.startswith(incomplete)]


def lab(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="NAME",
            autocompletion=_complete_lab,
            help=_("pixels, knn, linear, limits or network. Without it, they are listed."),
        ),
    ] = None,
    folder: Annotated[
        Path | None,
        typer.Option("--data", metavar="DIR", help=_("CIFAR-10's binary edition. Handwritten digits if not given.")),
    ] = None,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help=_("A file, folder or zip with your code, if not this workspace.")),
    ] = None,
    reference: Annotated[bool, typer.Option("--reference", help=_("Run our code in place of yours."))] = False,
    format: Annotated[
        Literal["text", "json", "html"],
        typer.Option(case_sensitive=False, help=_("text is a summary here, and the page in a file.")),
    ] = "text",
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help=_("Where the page or the JSON goes. For text, lab-NAME.html."))
    ] = None,
    budget: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=_("About how long a laptop may take. 120, or no limit for --reference.")),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help=_("For batches, folds and random points."))] = 0,
    timeout: Annotated[
        float | None,
        typer.Option(metavar="SECONDS", help=_("For one call of your code. 30 if not given.")),
    ] = None,
    lang: options.LanguageOption = None,
    isolation: options.IsolationOption = "sandbox",
    force: options.ForceOption = False,
) -> None:
    from grader.labs import commands

    if name is None:
        commands.list_labs()
    else:
        code = commands.CodeChoice(source, reference, isolation, timeout)
        raise typer.Exit(commands.lab(name, code, folder, budget, seed, format, output, force))


def data(
    name: Annotated[Literal["cifar10"], typer.Argument(metavar="NAME", help=_("cifar10 is the only one."))],
    output: Annotated[Path, typer.Option(metavar="DIR", help=_("The folder for its files."))] = Path("cifar-10"),
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help=_("A mirror of the archive."))] = None,
    md5: Annotated[str | None, typer.Option("--md5", metavar="HEX", help=_("The checksum of another archive."))] = None,
    lang: options.LanguageOption = None,
) -> None:
    from grader.labs import commands

    commands.fetch_data(output, url, md5)
