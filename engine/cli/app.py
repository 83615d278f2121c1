"""The commands and their options. Each loads its code only when it runs, to start quickly."""

import atexit
import errno
import gc
import glob
import io
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..errors import InputError
from ..report.files.output import FORMATS
from ..stored import file_error
from ..version import GENERATOR, VERSION
from .console import complain, print_json
from .status import STATUS

app = typer.Typer(
    help="Plan, pre-register and report a replication. Start with: replicate init",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Specs, or folders of specs.")]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")]
Formats = Annotated[
    list[str] | None,
    typer.Option(
        "--format", metavar="LIST", help=f"Any of {','.join(FORMATS)}; default html,json."
    ),
]


def _formats(given: list[str] | None) -> list[str]:
    text = ",".join(given or ["html,json"])
    chosen = list(dict.fromkeys(text.lower().replace(",", " ").split()))
    if not chosen or not set(chosen) <= set(FORMATS):
        raise typer.BadParameter(f"choose from {','.join(FORMATS)}", param_hint="--format")
    return chosen


def _version(asked: bool) -> None:
    if asked:
        print(GENERATOR, VERSION)
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
    ] = False,
) -> None:
    if context.invoked_subcommand in ("run", "check", "init", "lock", "verify", "reproduce"):
        context.with_resource(STATUS.shown())


@app.command()
def run(
    paths: Paths,
    output: Output = Path("reports"),
    formats: Formats = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes to use; default all cores.")
    ] = None,
    templates: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Templates to use before the packaged ones.")
    ] = None,
) -> None:
    """Write the report, or the pre-registration of a spec without new data."""
    chosen = _formats(formats)
    from .run import run_paths

    raise typer.Exit(run_paths(paths, output, chosen, jobs, templates))


@app.command()
def check(paths: Paths) -> None:
    """Validate specs, expand their hypotheses, and compare them with their locks."""
    from .check import check_paths

    raise typer.Exit(check_paths(paths))


@app.command()
def init(
    file: Annotated[Path | None, typer.Argument(help="Default: replication.yaml")] = None,
    example: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from an example, such as fischer.")
    ] = None,
    data: Annotated[
        Path | None, typer.Option("--from", metavar="DATAFILE", help="Start from its columns.")
    ] = None,
) -> None:
    """Write a commented starter spec. It never overwrites a file."""
    from .init import write_starter

    write_starter(file, example, data)


@app.command()
def lock(
    spec: Path,
    amend: Annotated[
        bool, typer.Option("--amend", help="Replace a differing lock, keeping the earlier plan.")
    ] = False,
) -> None:
    """Freeze the plan in a lock file beside the spec."""
    from .lock import lock_spec

    lock_spec(spec, amend)


@app.command()
def verify(result: Annotated[Path, typer.Argument(metavar="RESULT.json")]) -> None:
    """Recompute a result by an independent route, and compare."""
    from .verify import verify_file

    raise typer.Exit(verify_file(result))


@app.command()
def prep(
    d: Annotated[str, typer.Option("--d", metavar="D", help="Cohen's d in the original.")],
    n: Annotated[str, typer.Option("--n", metavar="N", help="The size of each of its two groups.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Give p_rep, and how far to trust it."""
    from .prep import print_p_rep

    print_p_rep(d, n, as_json)


@app.command()
def size(
    n: Annotated[
        str, typer.Option("--n", metavar="N", help="The original's size; per group with --d.")
    ],
    d: Annotated[str | None, typer.Option("--d", metavar="D", help="Its Cohen's d.")] = None,
    r: Annotated[str | None, typer.Option("--r", metavar="R", help="Or its correlation.")] = None,
    paired: Annotated[
        bool, typer.Option("--paired", help="The d is of one group, or a paired dz.")
    ] = False,
    alpha: Annotated[str | None, typer.Option(metavar="A", help="Default: 0.05")] = None,
    power: Annotated[str | None, typer.Option(metavar="P", help="Default: 0.80")] = None,
    smallest_effect: Annotated[
        str | None, typer.Option(metavar="E", help="The smallest d or r of interest.")
    ] = None,
    attrition: Annotated[
        str | None, typer.Option(metavar="SHARE", help="Adds the number to recruit.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Give the sample size for replicating one effect, on every basis."""
    from .size import print_sizes

    settings = {
        "alpha": alpha,
        "target_power": power,
        "smallest_effect": smallest_effect,
        "attrition": attrition,
    }
    print_sizes({"d": d, "r": r, "n": n}, paired, settings, as_json)


@app.command()
def reproduce(output: Output = Path("reports"), formats: Formats = None) -> None:
    """Recompute both papers' tables and figures beside the published values."""
    chosen = _formats(formats)
    from .reproduce import reproduce_papers

    raise typer.Exit(reproduce_papers(output, chosen))


@app.command()
def schema(
    result: Annotated[bool, typer.Option("--result", help="Of the JSON result instead.")] = False,
) -> None:
    """Print the JSON Schema of a spec, for editors."""
    from pydantic import TypeAdapter

    from ..result.replication import ReplicationResult
    from ..result.whole import WholeResult
    from ..schema import WholeSpec

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    if result:
        described = TypeAdapter(ReplicationResult | WholeResult).json_schema()
    else:
        described = WholeSpec.for_editors()
    print_json(dialect | described)


@app.command()
def serve(
    spec: Annotated[Path | None, typer.Argument(help="A spec to open and follow.")] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8737, if free.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Open the interactive page, on this computer only."""
    from .serve import serve_page

    serve_page(spec, port, open_browser=not no_browser)


def main() -> None:
    # The matrices are too small to gain from threads, which only compete with other work.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing and typesetting make many long-lived objects, which the collector would rescan,
    # and would take apart one by one at exit.
    gc.set_threshold(400_000, 20, 20)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would write a file or pipe in its code page, which has no α or minus sign.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    arguments = sys.argv[1:]
    if os.name == "nt":
        arguments = [name for argument in arguments for name in _as_a_shell_would(argument)]
    try:
        app(arguments, prog_name="replicate")
    except InputError as error:
        complain(error.problems)
        sys.exit(1)
    except OSError as error:
        if error.filename:
            message = f"cannot use this file: {error.strerror}"
            complain(file_error(Path(os.fsdecode(error.filename)), message).problems)
        elif error.errno == errno.EINVAL and os.name == "nt":
            # This is how Windows reports a closed pipe, which Python would flush again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            raise
        sys.exit(1)


def _as_a_shell_would(argument: str) -> list[str]:
    """Windows leaves ~, * and ? to the program. Brackets there are ordinary characters."""
    path = os.path.expanduser(argument) if argument[:2] in ("~/", "~\\") else argument  # noqa: PTH111
    return sorted(glob.glob(path.replace("[", "[[]"))) or [path]  # noqa: PTH207
