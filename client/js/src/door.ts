import { CamrailError } from "./native.js";
import { type Channel, type Listener, platform, type Trust } from "./platform.js";

/** Checks an address at once, and returns what connects to it. */
export function door(address: string, trust: Trust): (listener: Listener) => Channel {
  const open = platform.openers.get(address.slice(0, address.indexOf("/")));
  if (
    !open ||
    !/^\w+:\/\/[^/]+\/?$/.test(address) ||
    !(address.startsWith("ws") || /:\d+\/?$/.test(address))
  ) {
    const forms = [...platform.openers.keys()].map((scheme) => `${scheme}//HOST:PORT`).join(" or ");
    throw new CamrailError(
      `the address ${JSON.stringify(address)} must be ${forms}`,
      "INVALID_FIELD",
      "address",
    );
  }
  const url = new URL(address);
  return (listener) =>
    open(
      url,
      { ...listener, closed: (cause) => listener.closed(`no connection to ${address}: ${cause}`) },
      trust,
    );
}
