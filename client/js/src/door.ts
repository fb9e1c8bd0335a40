import { CamrailError } from "./native.js";
import { type Channel, type Listener, platform, type Trust } from "./platform.js";

export interface Door {
  readonly address: string;
  open(listener: Listener): Channel;
}

/** Checks addresses, with commas between. One that has no scheme takes that of the one before. */
export function doors(addresses: string, trust: Trust): Door[] {
  let scheme = "";
  return addresses.split(",").map((part) => {
    const address = part.trim();
    const own = /^.*?:\/\//.exec(address)?.[0];
    scheme = own ?? scheme;
    return door(own || !address ? address : scheme + address, trust);
  });
}

function door(address: string, trust: Trust): Door {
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
  return {
    address,
    open: (listener) =>
      open(
        url,
        { ...listener, closed: (cause) => listener.closed(`no connection to ${address}: ${cause}`) },
        trust,
      ),
  };
}
