import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { after, before, it } from "node:test";
import { bundledServer, type CodeServer, findProgram, startCodeServer, writeJson } from "./code-server";
import { eventually, Workbench } from "./workbench";

/** Returns a file of the project that the tests of both editors share. */
export const original = (path: string) => readFileSync(join("../testdata/project", path), "utf8");
/** Returns what a file of that project must become. */
export const want = (name: string) => readFileSync(join("../testdata/want", name), "utf8");

/** Returns a V4A patch with these sections. */
export const v4a = (...sections: string[]) => `*** Begin Patch\n${sections.join("")}*** End Patch\n`;
/** Returns the section of a V4A patch that replaces one line. */
export const replace = (path: string, from: string, to: string) => `*** Update File: ${path}\n-${from}\n+${to}\n`;

/** The problems of app/api.py and app/party.py. */
export const packFindings = ["PY-S101-UNSAFE-HTTP", "PY-S201-SUBPROCESS-CHECK"];
/** The problems of shop/orders.py. */
export const ruffFindings = ["UP006", "UP006", "UP032", "UP035", "UP035", "UP045"].map((code) => `RUFF-${code}`);

/** How a session starts. */
export interface Options {
  /** Writes the project's files. By default they are a copy of editors/testdata/project. */
  prepare?: (session: Session) => void;
  /** The user's settings, on top of those that keep the editor quiet. */
  settings?: object;
  /** The workspace's folders, by their paths from the project. By default it is the project alone. */
  folders?: string[];
}

/**
 * Real VS Code with the packaged extension, open on a git repository in a temporary folder. Starting the
 * editor is the slow part, so the tests of one subject share a session, and each has files of its own.
 */
export class Session {
  readonly home = mkdtempSync(join(tmpdir(), "fixpack-vscode-"));
  readonly project = join(this.home, "my project (é)");
  server!: CodeServer;
  readonly code = new Workbench();

  /** Starts the editor before the file's tests, and ends it after them. */
  constructor(subject: string, options: Options = {}) {
    before(() => this.start(options));
    after(() => this.stop(subject));
  }

  /** Declares a test that leaves nothing open, and leaves a picture of the editor in out/ if it fails. */
  readonly scenario = (name: string, run: () => Promise<void>): void => {
    it(name, async () => {
      try {
        await run();
      } catch (failure) {
        await this.code.page.screenshot({ path: `out/failed ${name}.png` });
        throw failure;
      } finally {
        await this.code.tidy();
      }
    });
  };

  readonly read = (path: string): string => readFileSync(resolve(this.project, path), "utf8");
  readonly readBytes = (path: string): Buffer => readFileSync(resolve(this.project, path));
  readonly exists = (path: string): boolean => existsSync(resolve(this.project, path));

  /** Writes a file, with any folders that it needs, and returns its path. */
  readonly write = (path: string, content: string | Buffer): string => {
    mkdirSync(dirname(resolve(this.project, path)), { recursive: true });
    writeFileSync(resolve(this.project, path), content);
    return path;
  };

  readonly remove = (path: string): void => {
    rmSync(resolve(this.project, path), { recursive: true });
  };

  /** Waits until the file on disk has this content or, for `undefined`, is gone. */
  readonly becomes = (path: string, content: string | undefined): Promise<void> =>
    eventually(() => {
      assert.equal(this.exists(path) ? this.read(path) : undefined, content, path);
    });

  /** Writes a shell script, and returns its absolute path. */
  writeScript(path: string, body: string): string {
    const script = resolve(this.home, path);
    mkdirSync(dirname(script), { recursive: true });
    writeFileSync(script, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
    return script;
  }

  /** Makes a folder with a policy and a Python file, and returns the file's path. */
  writeFolder(name: string, policy: string): string {
    this.write(`${name}/policy.toml`, policy);
    return this.write(`${name}/${name}.py`, original("app/party.py"));
  }

  /** Replaces the workspace's settings. */
  configure(settings: object): void {
    writeJson(join(this.project, ".vscode/settings.json"), settings);
  }

  /** Changes the workspace's settings, and waits until the server has them. */
  async configureAndWait(settings: object): Promise<void> {
    // A test can see that the settings have arrived only by a change in the diagnostics.
    this.configure(settings);
    await this.code.openFile("other/config.yaml");
    await this.code.problems("YAML-E101-DUPLICATE-KEY");
    this.configure({ ...settings, "fixpack.languages": { yaml: false } });
    await this.code.problems();
  }

  /** Opens a new file with this content, and waits for its pack's findings and any others named. */
  async openNew(name: string, content: string, ...findings: string[]): Promise<string> {
    const path = this.write(`app/${name}`, content);
    await this.code.openFile(path);
    await this.code.problems(...packFindings, ...findings);
    return path;
  }

  /** Saves the active file twice, and checks it on disk each time. */
  async savesTwiceAs(path: string, content: string): Promise<void> {
    for (const save of ["first", "second"]) {
      await this.code.touchAndSave();
      assert.equal(this.read(path), content, `after the ${save} save`);
    }
  }

  /** Runs the packaged command line in the project, with the editor's record of trust. */
  fixpack(...args: string[]): string {
    const env = { ...process.env, XDG_CONFIG_HOME: join(this.home, "config") };
    return execFileSync(bundledServer(), args, { cwd: this.project, env, encoding: "utf8" });
  }

  /** Commits every file of a folder, which becomes a repository if it is none. */
  commit(folder = "."): void {
    const git = (...args: string[]) => execFileSync("git", args, { cwd: resolve(this.project, folder) });
    git("init", "--quiet", "--initial-branch=main");
    git("add", "--all");
    git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Start");
  }

  /** Fills the project with a copy of editors/testdata/project. */
  copyProject(): void {
    cpSync("../testdata/project", this.project, { recursive: true });
  }

  private async start({ prepare = this.copyProject.bind(this), settings = {}, folders }: Options): Promise<void> {
    // The tests' Ruff is not on the PATH that extensions get, so it becomes the project's own copy.
    const ruff = `: > "${this.home}/ruff.ran"\nexec "${findProgram("ruff")}" "$@"`;
    this.writeScript(join(this.project, ".venv/bin/ruff"), ruff);
    this.write(".venv/.gitignore", "*\n");
    prepare(this);
    this.commit();
    this.server = await startCodeServer(this.home, settings);
    const workspace = join(this.home, "all.code-workspace");
    if (folders) {
      writeJson(workspace, { folders: folders.map((folder) => ({ path: resolve(this.project, folder) })) });
    }
    await this.code.launch();
    await this.code.open(this.server.url, folders ? { workspace } : { folder: this.project });
  }

  private async stop(subject: string): Promise<void> {
    try {
      await this.code.close();
    } finally {
      await this.server.stop();
      cpSync(join(this.home, "data/logs"), `out/logs/${subject}`, { recursive: true });
      rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}
