import { batch, computed, signal, type ReadonlySignal } from "@preact/signals";
import { otherOrigins } from "./nodes";
import type { Answer, ApiError, ClientId, Cluster, Int64, Kind, Request, Role, ServerMessage } from "./types";

const FIRST_RETRY_MS = 200;
const LONGEST_RETRY_MS = 2000;
/** Counted in timer ticks, not by the clock, so that a stalled or hidden tab is not taken for a dead link. */
const SILENT_SECONDS = 10;
/** With another node to go to, and no answer awaited that may take long. */
const SILENT_SECONDS_IN_CLUSTER = 2;
const QUICK_CALLS =
  /^(hello|sync_clock|get_cluster|get_house_time|list_\w+|watch_\w+|unsubscribe|command|nudge)$/;
const QUORUM_RETRY_MS = 300;
const TOKEN_REFUSALS = ["TOKEN_REQUIRED", "BAD_TOKEN"];

export const UNSENT = { reason: "CONNECTION_FAILED", message: "There is no connection to the daemon" };
const UNANSWERED = { reason: "UNANSWERED", message: "The connection ended before the daemon answered" };

export class Refusal extends Error {
  readonly reason: string;
  /** The path of the field at fault, or empty. */
  readonly field: string;

  constructor(error: Pick<ApiError, "reason" | "message"> & Partial<ApiError>) {
    super(error.message);
    this.reason = error.reason;
    this.field = error.field ?? "";
  }
}

export function isRefusal(error: unknown, ...reasons: string[]): error is Refusal {
  return error instanceof Refusal && reasons.includes(error.reason);
}

export const isLost = (error: unknown) => isRefusal(error, UNSENT.reason, UNANSWERED.reason);

/** For an id or a key. The daemon's own ids are all below these. */
export function randomId(): Int64 {
  return `${(crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n) | (1n << 63n)}`;
}

interface Waiter {
  resolve(message: ServerMessage): void;
  reject(refusal: Refusal): void;
}

/** JSON envelopes on a WebSocket that reopens by itself, in a cluster to the next node. Subscriptions end with the socket. */
export class Connection {
  /** Who the daemon says we are: a new object for each connection, and undefined between them. */
  readonly session = signal<ClientId | undefined>(undefined);
  /** As the daemon last said. A page that it has not let in may do nothing. */
  readonly role = signal<Role>("unspecified");
  readonly viewOnly = computed(() => this.role.value !== "control");
  /** Changes when the daemon restarts. */
  readonly clockId = signal<Int64 | undefined>(undefined);
  /** How many changes wait for the connection, to be made or to learn whether they were. */
  readonly waiting = signal(0);
  /** Whether the daemon wants a token, or another. Asking again cannot help, so that waits for `restart`. */
  readonly barred = signal(false);
  /** Of the daemon that it is connected to, or is trying. */
  readonly origin = signal("");
  /** As of the last `askForCluster`; undefined on a lone daemon. */
  readonly cluster = signal<Cluster | undefined>(undefined);

  private socket?: WebSocket;
  private retryTimer?: number;
  private lastId = 0;
  private retryMs = FIRST_RETRY_MS;
  private silentSeconds = 0;
  /** The other nodes' origins, in the order in which to try them. */
  private others: string[] = [];
  /** Connections that have ended since the last pause. */
  private tried = 0;
  /** Whether the last node to answer a subscription was cut off. Then a hello is no sign that all is well. */
  private turnedAway = false;
  private readonly waiters = new Map<string, Waiter & { kind: string }>();
  private readonly listeners = new Map<string, (message: ServerMessage) => void>();

  constructor(
    origin: string,
    private name: string,
    private readonly token: ReadonlySignal<string>,
  ) {
    this.origin.value = origin;
    this.open();
    setInterval(() => {
      if (this.socket && ++this.silentSeconds > this.patienceSeconds) this.reopen();
    }, 1000);
  }

  /** Rejects with a `Refusal`, at once if there is no connection. */
  request<K extends Kind>(kind: K, body: Request<K>): Promise<Answer<K>> {
    return new Promise((resolve, reject) => {
      const take = (message: object) => resolve((message as Record<K, Answer<K>>)[kind]);
      this.ask(kind, body, { resolve: take, reject });
    });
  }

  /** For a request that does no harm if it comes twice. It asks until it is answered. */
  async insist<K extends Kind>(kind: K, body: Request<K>): Promise<Answer<K>> {
    for (;;) {
      try {
        return await this.request(kind, body);
      } catch (error) {
        if (isLost(error)) await this.reconnected();
        else if (isRefusal(error, "NO_QUORUM")) await this.awaitLeader();
        else throw error;
      }
    }
  }

  /** For any other change. If its answer is lost, `happened` looks, and it is sent again only if it did not. */
  async settle<K extends Kind>(kind: K, body: Request<K>, happened: () => Promise<boolean>): Promise<void> {
    for (let again = false; ; again = true) {
      try {
        await this.request(kind, body);
        return;
      } catch (error) {
        if (again ? !isLost(error) : !isRefusal(error, UNANSWERED.reason)) throw error;
        await this.reconnected();
        if (await happened()) return;
      }
    }
  }

  async reconnected(): Promise<void> {
    this.waiting.value++;
    const stops: (() => void)[] = [];
    await new Promise((resolve) =>
      stops.push(this.session.subscribe((session) => session && resolve(session))),
    );
    stops.forEach((stop) => stop());
    this.waiting.value--;
  }

  async askForCluster(): Promise<void> {
    const cluster = await this.request("get_cluster", {});
    this.others = otherOrigins(cluster, this.origin.peek());
    this.cluster.value = cluster.node ? cluster : undefined;
  }

  /** Returns the function that unsubscribes. `ended` hears of a refusal, or of an end by the daemon. */
  subscribe(
    kind: "watch_rails" | "watch_playback" | "watch_frames",
    body: object,
    listener: (message: ServerMessage) => void,
    ended: (reason: string) => void,
  ): () => void {
    let wanted = true;
    let number: Int64 = "0";
    const end = (reason: string) => {
      if (reason === "NO_QUORUM") void this.leaveNode();
      if (wanted) ended(reason);
    };
    const handle = (message: ServerMessage) => {
      if (message.ended) end(message.ended.reason);
      else listener(message);
    };
    const cancel = () => {
      wanted = false;
      if (this.listeners.get(number) !== handle) return;
      this.listeners.delete(number);
      this.request("unsubscribe", { subscription: number }).catch(() => undefined);
    };
    this.ask(kind, body, {
      resolve: (message) => {
        this.turnedAway = false;
        number = message.subscription;
        this.listeners.set(number, handle);
        if (!wanted) cancel();
      },
      reject: ({ reason }) => end(reason),
    });
    return cancel;
  }

  acknowledge(subscription: string, tick: string): void {
    this.socket?.send(JSON.stringify({ id: ++this.lastId, acknowledge: { subscription, tick } }));
  }

  /** Sets what other users call this page. */
  async rename(name: string): Promise<void> {
    this.name = name;
    await this.insist("hello", { client_name: name });
  }

  /** Connects afresh and at once, with the token as it now is. */
  restart(): void {
    this.close();
    this.barred.value = false;
    this.open();
  }

  private get patienceSeconds(): number {
    const hurried =
      this.others.length > 0 && [...this.waiters.values()].every(({ kind }) => QUICK_CALLS.test(kind));
    return hurried ? SILENT_SECONDS_IN_CLUSTER : SILENT_SECONDS;
  }

  private async awaitLeader(): Promise<void> {
    this.waiting.value++;
    await new Promise((resolve) => setTimeout(resolve, QUORUM_RETRY_MS));
    this.waiting.value--;
  }

  /** From one that is cut off, which can still say where the others are. */
  private async leaveNode(): Promise<void> {
    const { socket } = this;
    this.turnedAway = true;
    await this.askForCluster().catch(() => undefined);
    if (this.socket === socket) this.reopen();
  }

  private ask(kind: string, body: unknown, waiter: Waiter): void {
    // Nothing follows the greeting until that is answered, as the daemon may be about to hang up.
    if (this.socket?.readyState !== WebSocket.OPEN || !(this.session.peek() ?? kind === "hello")) {
      waiter.reject(new Refusal(UNSENT));
      return;
    }
    const id = String(++this.lastId);
    this.waiters.set(id, { ...waiter, kind });
    this.socket.send(JSON.stringify({ id, [kind]: body }));
  }

  private open(): void {
    const socket = (this.socket = new WebSocket(`${this.origin.peek().replace("http", "ws")}/v1/connect`));
    this.silentSeconds = 0;
    // One that the page's policy forbids has an error, and no close.
    socket.onclose = socket.onerror = () => this.reopen();
    socket.onmessage = (event: MessageEvent<string>) => this.receive(JSON.parse(event.data) as ServerMessage);
    socket.onopen = () => {
      this.ask(
        "hello",
        { client_name: this.name, token: this.token.peek() },
        {
          resolve: ({ hello }) => {
            if (!this.turnedAway) [this.retryMs, this.tried] = [FIRST_RETRY_MS, 0];
            batch(() => {
              this.role.value = hello?.role ?? "view";
              this.clockId.value = hello?.clock_id;
              this.session.value = hello?.client;
            });
          },
          reject: () => this.reopen(),
        },
      );
    };
  }

  private close(): void {
    clearTimeout(this.retryTimer);
    const socket = this.socket;
    if (!socket) return;
    this.socket = undefined;
    socket.onopen = socket.onmessage = socket.onclose = socket.onerror = null;
    socket.close();
    this.listeners.clear();
    this.session.value = undefined;
    for (const waiter of this.waiters.values()) waiter.reject(new Refusal(UNANSWERED));
    this.waiters.clear();
  }

  private reopen(): void {
    if (!this.socket) return;
    this.close();
    const [next = "", ...rest] = [...this.others, this.origin.peek()];
    this.origin.value = next;
    this.others = rest;
    if (++this.tried <= rest.length) {
      this.retryTimer = setTimeout(() => this.open());
      return;
    }
    this.tried = 0;
    this.retryTimer = setTimeout(() => this.open(), this.retryMs * (0.5 + Math.random() / 2));
    this.retryMs = Math.min(2 * this.retryMs, LONGEST_RETRY_MS);
  }

  private receive(message: ServerMessage): void {
    this.silentSeconds = 0;
    if (message.error && TOKEN_REFUSALS.includes(message.error.reason)) {
      this.close();
      this.role.value = "unspecified";
      this.barred.value = true;
      return;
    }
    const waiter = this.waiters.get(message.id);
    this.waiters.delete(message.id);
    if (waiter && message.error) waiter.reject(new Refusal(message.error));
    else if (waiter) waiter.resolve(message);
    else if (message.id === "0") this.listeners.get(message.subscription)?.(message);
    if (message.ended) this.listeners.delete(message.subscription);
  }
}
