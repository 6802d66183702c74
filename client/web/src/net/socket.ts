import { decode, encode } from "@msgpack/msgpack";
import { type Message, PROTOCOL, type View } from "./protocol";

const PROBE_MS_MAX = 10_000;

/** What the server lets a token do, from least to most. */
export const ACCESS = ["none", "watch", "command"] as const;
export type Access = (typeof ACCESS)[number];

/** Always to the page's own address, so it works under a proxy's path and no token goes elsewhere. */
export function openSocket(): WebSocket {
  const socket = new WebSocket(new URL(".", location.href).href.replace(/^http/, "ws"));
  socket.binaryType = "arraybuffer";
  return socket;
}

export function hello(token: string | null, view: View | null): object {
  return { type: "hello", protocol: PROTOCOL, token, view };
}

/** What the answer to a hello says of its token, if anything. */
function accessIn(message: Message): Access | null {
  if (message.type === "welcome") return message.can_command ? "command" : "watch";
  return message.type === "error" && message.code === "token" ? "none" : null;
}

/** Tries a token on a socket of its own. Gives null if the server does not say. */
export function probe(token: string): Promise<Access | null> {
  const socket = openSocket();
  return new Promise<Access | null>((resolve) => {
    socket.onopen = () => socket.send(encode(hello(token, null)));
    socket.onmessage = ({ data }) => resolve(accessIn(decode(data) as Message));
    socket.onclose = () => resolve(null);
    setTimeout(() => resolve(null), PROBE_MS_MAX);
  }).finally(() => socket.close());
}
