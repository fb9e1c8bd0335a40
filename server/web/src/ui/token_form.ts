import { effect } from "@preact/signals-core";
import type { App } from "../model/app";
import { bindText, byId, onClick } from "./dom";

/** The dialog that asks for a token. It opens when the daemon wants one, or from the header. */
export function mountTokenForm({ connection, token }: App): void {
  const dialog = byId("token-dialog", HTMLDialogElement);
  const input = byId("token", HTMLInputElement);
  const showRefusal = (message: string) => {
    byId("token-refusal").textContent = message;
    input.setAttribute("aria-invalid", String(message !== ""));
  };
  const opener = onClick("open-token", () => dialog.showModal());
  const forget = onClick("forget-token", () => token.forget());
  onClick("close-token", () => dialog.close());
  effect(() => {
    forget.hidden = !token.text.value;
    opener.hidden = !token.text.value && !connection.barred.value;
  });
  connection.barred.subscribe((barred) => {
    if (barred && !dialog.open) dialog.showModal();
  });
  bindText("token-state", () => {
    if (connection.barred.value) {
      return token.text.value
        ? "The daemon no longer takes this tab’s token. Enter another."
        : "This daemon needs a token. Ask whoever runs it for one.";
    }
    return connection.viewOnly.value
      ? "This tab has a view token. To edit or run playbacks, enter a control token."
      : "This tab has a control token.";
  });

  byId("token-form").addEventListener("submit", (event) => {
    event.preventDefault();
    showRefusal("");
    token.offer(input.value.trim()).then(
      () => {
        connection.restart();
        dialog.close();
      },
      (error: unknown) => {
        showRefusal((error as Error).message);
        input.focus();
        input.select();
      },
    );
  });
  dialog.addEventListener("close", () => {
    input.value = "";
    showRefusal("");
  });
  // Here Space presses a button, and does not play.
  dialog.addEventListener("keydown", (event) => event.stopPropagation());
}
