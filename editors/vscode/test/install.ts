// Installs the packaged extensions once, for the editors of all the tests.
import { resolve } from "node:path";
import { installExtensions } from "./code-server";

installExtensions([resolve("fixpack.vsix"), resolve("out/ruff.vsix")]);
