import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ErrorCodes,
  ExecuteCommandRequest,
  ResponseError,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import { Client, settings } from "./client";
import type { Documents } from "./documents";
import { type Executable, findExecutable } from "./executable";
import { showError } from "./messages";
import { type Commands, listChangedNotification, reviewRequest } from "./protocol";
import type { Reviews } from "./review";
import { showServerMessage } from "./server-message";
import type { Status } from "./status";
import { askForTrust } from "./trust";

// The server is restarted after a crash, unless it has crashed crashLimit times within crashWindowMs.
const crashLimit = 3;
const crashWindowMs = 3 * 60 * 1000;

/** Starts, calls and restarts the language server, and tells the user what to do if it cannot run. */
export class Server {
  private client: Client | undefined;
  private crashTimes: number[] = [];
  /** The latest restart. Each waits for the one before, so that two servers never run at once. */
  private lastRestart = Promise.resolve();
  private readonly listsChanged = new vscode.EventEmitter<void>();
  private readonly programFound = new vscode.EventEmitter<Executable | undefined>();

  /** Fires when the findings, the skipped packs or the journal may have changed, also by a restart. */
  readonly onDidChangeLists = this.listsChanged.event;
  /** Fires at each start with the program that will run, or with nothing if there is none. */
  readonly onDidFindProgram = this.programFound.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly status: Status,
    private readonly documents: Documents,
    private readonly reviews: Reviews,
  ) {}

  /** Starts the server, after stopping any that runs. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart.then(async () => {
      await this.stop();
      await this.start();
      this.listsChanged.fire();
    });
    return this.lastRestart;
  }

  /** Stops the server, and closes any review that it was waiting for. */
  async stop(): Promise<void> {
    this.reviews.decide(false);
    const client = this.client;
    this.client = undefined;
    try {
      await client?.dispose();
    } catch (error) {
      this.log.warn("The server did not stop cleanly.", error);
    }
  }

  /** Sends the server the settings as they are now. */
  async sendSettings(): Promise<void> {
    await this.lastRestart;
    if (this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { fixpack: settings() },
      });
    }
  }

  /** Reports whether there is a server, once any restart has ended. */
  async isRunning(): Promise<boolean> {
    await this.lastRestart;
    return this.client?.isRunning() ?? false;
  }

  /** Returns the program that serves, which is also the command line. */
  program(): Promise<Executable> {
    return findExecutable(this.extensionPath, this.log);
  }

  /** Runs one of the server's commands. If there is no server, it throws an error that tells the user what to do. */
  async execute<Name extends keyof Commands>(
    command: Name,
    argument: Commands[Name]["argument"],
  ): Promise<Commands[Name]["result"]> {
    await this.lastRestart;
    if (!this.client?.isRunning()) {
      throw new Error("The fixpack server is not running. Run “fixpack: Restart Server”.");
    }
    try {
      return await this.client.sendRequest(ExecuteCommandRequest.method, { command, arguments: [argument] });
    } catch (cause) {
      if (cause instanceof ResponseError && cause.code === ErrorCodes.PendingResponseRejected) {
        throw new Error("The fixpack server stopped before it had finished. Run the command again.", { cause });
      }
      throw cause;
    }
  }

  private async start(): Promise<void> {
    this.status.starting();
    let executable: Executable;
    try {
      executable = await this.program();
    } catch (error) {
      this.programFound.fire(undefined);
      const { message, cause } = error as Error;
      this.log.error(message, cause ?? "");
      const failure = `fixpack cannot start: ${message}`;
      this.showFailure(failure, "Open Settings", "workbench.action.openSettings", "fixpack.path");
      return;
    }
    this.programFound.fire(executable);
    this.log.info(`Starting ${executable.version} at ${executable.path}`);
    const client = new Client(executable.path, this.log, {
      onMessage: (message) => {
        showServerMessage(message, this.documents);
      },
      onCrash: () => {
        this.handleCrash(client);
      },
    });
    client.onNotification(listChangedNotification, () => {
      this.listsChanged.fire();
    });
    client.onRequest(reviewRequest, async (review, token) => ({ accepted: await this.reviews.ask(review, token) }));
    client.onRequest(ShowMessageRequest.type, (question) => askForTrust(question, this.documents));
    this.client = client;
    try {
      await client.start();
      this.status.running(executable.version);
    } catch {
      this.handleCrash(client); // the client has logged the cause
    }
  }

  /** Starts the server again, unless it keeps crashing. */
  private handleCrash(client: Client): void {
    if (client !== this.client) {
      return; // a crash while starting is reported twice
    }
    this.client = undefined;
    const now = Date.now();
    this.crashTimes = [...this.crashTimes.filter((time) => now - time < crashWindowMs), now];
    if (this.crashTimes.length < crashLimit) {
      void this.restart();
      return;
    }
    this.crashTimes = [];
    this.reviews.decide(false);
    this.listsChanged.fire();
    this.showFailure("The fixpack server keeps crashing. Its log may say why.", "Restart", "fixpack.restart");
  }

  /** Shows why there is no server, with a button that runs the remedy's command. */
  private showFailure(message: string, remedy: string, command: string, ...args: string[]): void {
    this.status.stopped(message);
    showError(message, {
      [remedy]: () => vscode.commands.executeCommand(command, ...args),
      "Show Log": () => vscode.commands.executeCommand("fixpack.showLog"),
    });
  }
}
