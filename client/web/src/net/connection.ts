import { decode, encode } from "@msgpack/msgpack";
import { Meter } from "../meter";
import type { Mirror } from "../mirror/mirror";
import { Signal } from "../signal";
import { type Message, type Piece, PROTOCOL, type Reply, type View } from "./protocol";
import { findToken, saveToken } from "./token";

export type State = "connecting" | "live" | "cut off" | "server full" | "locked" | "refused";

const RETRY_MS_MIN = 250;
const RETRY_MS_MAX = 3000;
// The server sends a frame every second, so this much silence means that the connection is lost.
const SILENCE_MS_MAX = 20_000;
const NOT_CONNECTED: Reply = { ok: false, message: "Not connected to the server", data: {} };

/** The socket: it feeds the mirror, carries commands, and reconnects. */
export class Connection {
  state: State = "connecting";
  /** The server's message, if it refused us. */
  refusal = "";
  token = findToken();
  view: View | null = null;
  readonly opening = new Signal();
  readonly changed = new Signal();
  readonly acted = new Signal<{ text: string; reply: Reply }>();
  readonly decoding = new Meter();
  private socket: WebSocket | null = null;
  private readonly waiting = new Map<number, (reply: Reply) => void>();
  private pieces: Piece[] = [];
  private frames = 0;
  private commands = 0;
  private retryMs = RETRY_MS_MIN;
  private timer = 0;

  constructor(private readonly mirror: Mirror) {
    addEventListener("hashchange", () => {
      const token = findToken();
      if (token) this.unlock(token);
    });
  }

  /** Whether queries and pace commands can work. */
  get canQuery(): boolean {
    return this.state === "live" && this.mirror.welcome.can_command;
  }

  /** Whether commands that change the world can work. */
  get canChange(): boolean {
    return this.canQuery && !this.mirror.status.playback;
  }

  connect(): void {
    this.disconnect();
    // Relative to the page's URL, so that it works under a proxy's path.
    const socket = new WebSocket(new URL(".", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.opening.send();
      this.send({ type: "hello", protocol: PROTOCOL, token: this.token, view: this.view });
    };
    socket.onmessage = (event) => this.receive(event.data);
    socket.onclose = () => this.retry();
    this.socket = socket;
    this.resetSilenceTimer();
  }

  unlock(token: string): void {
    this.token = token;
    saveToken(token);
    this.setState("connecting");
    this.connect();
  }

  look(view: View): void {
    this.view = view;
    this.send({ type: "view", view });
  }

  command<Data>(text: string): Promise<Reply<Data>> {
    return new Promise<Reply>((resolve) => {
      if (this.state !== "live") return resolve(NOT_CONNECTED);
      this.waiting.set(++this.commands, resolve);
      this.send({ type: "command", id: this.commands, text });
    }) as Promise<Reply<Data>>;
  }

  /** Runs a command from a control, and shows its reply to the user. */
  async act(text: string): Promise<Reply> {
    const reply = await this.command(text);
    this.acted.send({ text, reply });
    return reply;
  }

  private send(message: object): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(encode(message));
  }

  private receive(data: ArrayBuffer): void {
    this.resetSilenceTimer();
    const message = this.decoding.time(() => decode(data) as Message);
    if (message.type === "frame") {
      this.pieces.push(message);
      if (!message.more) this.finishFrame();
    } else if (message.type === "reply") {
      this.waiting.get(message.id)?.(message);
      this.waiting.delete(message.id);
    } else if (message.type === "welcome") {
      this.mirror.reset(message);
    } else if (message.type === "error" && message.code === "full") {
      this.retry("server full");
    } else if (message.type === "error") {
      this.disconnect();
      this.refusal = message.message;
      this.setState(message.code === "token" ? "locked" : "refused");
    }
  }

  private finishFrame(): void {
    this.decoding.time(() => this.mirror.apply(this.pieces.splice(0)));
    this.decoding.endRound();
    this.send({ type: "ack", frames: ++this.frames });
    this.retryMs = RETRY_MS_MIN;
    if (this.state !== "live") this.setState("live");
  }

  private resetSilenceTimer(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE_MS_MAX);
  }

  private retry(state: State = "cut off"): void {
    this.disconnect();
    this.setState(state);
    this.timer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, RETRY_MS_MAX);
  }

  private disconnect(): void {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    for (const resolve of this.waiting.values()) resolve(NOT_CONNECTED);
    this.waiting.clear();
    this.pieces = [];
    this.frames = 0;
  }

  private setState(state: State): void {
    this.state = state;
    this.changed.send();
  }
}
