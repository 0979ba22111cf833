#!/usr/bin/env node
// Runs the binary from this platform's package, with this process's arguments, input and output, and ends as it does.
"use strict";
const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { optionalDependencies, version } = require("./package.json");

const isWindows = process.platform === "win32";

/** Exits with fixpack's own code for an error. Code 1 would mean that there are findings. */
function fail(message) {
  console.error(`fixpack: ${message}`);
  process.exit(2);
}

/** Returns the path of the binary. */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `@fixpack/cli-${platform}`;
  if (!(name in optionalDependencies)) {
    fail(`this release has no binary for ${platform}; build one from source with Go`);
  }
  try {
    return require.resolve(`${name}/${isWindows ? "fixpack.exe" : "fixpack"}`);
  } catch {
    fail(`the binary is in the package ${name}, which is not installed; install its version ${version} beside fixpack`);
  }
}

const binary = findBinary();
// The handlers come first, so that no signal can end this process and leave the binary running.
const signals = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of signals) {
  process.on(signal, () => {
    // Windows tells every process of the console itself, and there kill() would give the binary no time to tidy up.
    if (!isWindows) {
      child.kill(signal);
    }
  });
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}; install fixpack again`));
child.on("exit", (code, signal) => {
  if (signal === null) {
    process.exit(code);
  }
  // Node.js ignores some signals, such as SIGPIPE. For those, exit with the code that a shell would report.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
