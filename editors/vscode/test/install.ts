// Installs the packaged extensions once, for the editors of all the tests. FIXPACK_VSIX can name a release's.
import { resolve } from "node:path";
import { installExtensions } from "./code-server";

installExtensions([resolve(process.env.FIXPACK_VSIX ?? "fixpack.vsix"), resolve("out/ruff.vsix")]);
