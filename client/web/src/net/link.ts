import { decode, encode } from "@msgpack/msgpack";
import { Meter } from "../meter";
import type { Mirror } from "../mirror/mirror";
import { Signal } from "../signal";
import { type Message, type Piece, PROTOCOL, type Reply, type View } from "./protocol";
import { findToken, keepToken } from "./token";

export type State = "connecting" | "live" | "cut off" | "server full" | "locked" | "refused";

const RETRY_MS_MIN = 250;
const RETRY_MS_MAX = 3000;
// The server sends a frame every second, so this much silence means that the line is dead.
const SILENCE_MS_MAX = 20_000;
const CUT_OFF: Reply = { ok: false, message: "Not connected to the server", data: {} };

/** The socket: it feeds the mirror, carries commands, and reconnects. */
export class Link {
  state: State = "connecting";
  /** The server's words, if it refused us. */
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
  get canAsk(): boolean {
    return this.state === "live" && this.mirror.welcome.can_command;
  }

  /** Whether commands that change the world can work. */
  get canChange(): boolean {
    return this.canAsk && !this.mirror.status.playback;
  }

  connect(): void {
    this.hangUp();
    // Beside the page, wherever a proxy has put that.
    const socket = new WebSocket(new URL(".", location.href).href.replace(/^http/, "ws"));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.opening.send();
      this.send({ type: "hello", protocol: PROTOCOL, token: this.token, view: this.view });
    };
    socket.onmessage = (event) => this.hear(event.data);
    socket.onclose = () => this.retry();
    this.socket = socket;
    this.expectWord();
  }

  unlock(token: string): void {
    this.token = token;
    keepToken(token);
    this.enter("connecting");
    this.connect();
  }

  look(view: View): void {
    this.view = view;
    this.send({ type: "view", view });
  }

  command<Data>(text: string): Promise<Reply<Data>> {
    return new Promise<Reply>((resolve) => {
      if (this.state !== "live") return resolve(CUT_OFF);
      this.waiting.set(++this.commands, resolve);
      this.send({ type: "command", id: this.commands, text });
    }) as Promise<Reply<Data>>;
  }

  /** A command that the user gave through a control, and so should hear about. */
  async act(text: string): Promise<Reply> {
    const reply = await this.command(text);
    this.acted.send({ text, reply });
    return reply;
  }

  private send(message: object): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(encode(message));
  }

  private hear(data: ArrayBuffer): void {
    this.expectWord();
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
      this.hangUp();
      this.refusal = message.message;
      this.enter(message.code === "token" ? "locked" : "refused");
    }
  }

  private finishFrame(): void {
    this.decoding.time(() => this.mirror.apply(this.pieces.splice(0)));
    this.decoding.endRound();
    this.send({ type: "ack", frames: ++this.frames });
    this.retryMs = RETRY_MS_MIN;
    if (this.state !== "live") this.enter("live");
  }

  private expectWord(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.retry(), SILENCE_MS_MAX);
  }

  private retry(state: State = "cut off"): void {
    this.hangUp();
    this.enter(state);
    this.timer = setTimeout(() => this.connect(), this.retryMs);
    this.retryMs = Math.min(2 * this.retryMs, RETRY_MS_MAX);
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    if (this.socket) {
      this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
    }
    for (const resolve of this.waiting.values()) resolve(CUT_OFF);
    this.waiting.clear();
    this.pieces = [];
    this.frames = 0;
  }

  private enter(state: State): void {
    this.state = state;
    this.changed.send();
  }
}
