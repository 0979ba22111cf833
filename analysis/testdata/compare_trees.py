"""Usage: compare_trees.py ORIGINAL FIXED SAFELY_FIXED

Fails if a file that compiles in ORIGINAL does not in FIXED, or has another AST in SAFELY_FIXED.
"""

import ast
import sys
import warnings
from pathlib import Path


def error_in(source: bytes) -> str:
    try:
        compile(source, "module", "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        return str(error)
    return ""


def main() -> str | None:
    warnings.simplefilter("ignore")
    folders = [Path(name) for name in sys.argv[1:]]
    faults, changed = [], 0
    for file in sorted(folders[0].rglob("*.py")):
        path = file.relative_to(folders[0])
        original, fixed, safe = ((folder / path).read_bytes() for folder in folders)
        changed += fixed != original
        if fixed != original and (error := error_in(fixed)) and not error_in(original):
            faults.append(f"{path}: {error}")
        if safe != original and not error_in(original) and ast.dump(ast.parse(safe)) != ast.dump(ast.parse(original)):
            faults.append(f"{path}: the safe fixes changed the AST")
    return ("\n".join(faults) or None) if changed else "no file was fixed"


if __name__ == "__main__":
    sys.exit(main())
