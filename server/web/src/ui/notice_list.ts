import { effect } from "@preact/signals-core";
import { dismiss, notices, type Notice } from "../model/notices";
import { byId, element } from "./dom";

function card(notice: Notice): HTMLElement {
  const button = (text: string, className: string, action?: () => void) => {
    const node = element("button", className, text);
    node.addEventListener("click", () => {
      dismiss(notice);
      action?.();
    });
    return node;
  };
  const buttons = notice.retry
    ? [button("Apply again", "primary", notice.retry), button("Discard", "")]
    : [button("Close", "")];
  const text = element("div", "", element("strong", "", notice.title), element("p", "", notice.reason));
  const node = element("div", "notice", text, ...buttons);
  node.setAttribute("role", "alert");
  return node;
}

export function mountNotices(): void {
  effect(() => byId("notices").replaceChildren(...notices.value.map(card)));
}
