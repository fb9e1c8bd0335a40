// What differs between Node and a browser. Each has an entry point that fills it in.

export interface Listener {
  opened(): void;
  received(bytes: Uint8Array): void;
  /** Once, and then nothing more. */
  closed(cause: string): void;
}

export interface Channel {
  /** Whether bytes come in any pieces, as on TCP, and not a message at a time. */
  readonly stream: boolean;
  send(bytes: Uint8Array): void;
  /** The listener hears no more. */
  close(): void;
}

export interface Trust {
  /** For tls:// in Node: the certificates to trust, as PEM. Default: Node's own. */
  ca?: string | Uint8Array;
}

export type Opener = (url: URL, listener: Listener, trust: Trust) => Channel;

function openWebSocket(url: URL, listener: Listener): Channel {
  const socket = new WebSocket(new URL("/v1/connect", url));
  socket.binaryType = "arraybuffer";
  socket.onopen = () => listener.opened();
  socket.onmessage = (event: MessageEvent<ArrayBuffer>) => listener.received(new Uint8Array(event.data));
  // A browser never says why.
  socket.onclose = () =>
    listener.closed("it is not there, has hung up, or lacks --allow-origin for this page");
  return {
    stream: false,
    send: (bytes) => socket.send(bytes),
    close() {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    },
  };
}

export const wasmUrl = new URL("camrail.wasm", import.meta.url);

export const platform = {
  wasm: async (): Promise<BufferSource> => {
    const response = await fetch(wasmUrl);
    if (!response.ok) throw new Error(`${wasmUrl.href} gave the status ${response.status}`);
    return response.arrayBuffer();
  },
  /** By the address's scheme. */
  openers: new Map<string, Opener>(
    "WebSocket" in globalThis
      ? [
          ["ws:", openWebSocket],
          ["wss:", openWebSocket],
        ]
      : [],
  ),
};
