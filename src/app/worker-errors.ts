import { transferHandlers, type TransferHandler } from "comlink";
import { Damage } from "../files/grid/unreadable.ts";
import { messageOf, Refusal } from "../model/refusal.ts";

interface SentError {
  message: string;
  code: Refusal["code"] | undefined;
  isDamage: boolean;
}

/** An error loses its class between threads. Each side of a channel calls this, so that refusals and damage keep theirs. */
export function keepErrorClasses(): void {
  const handler: TransferHandler<{ value: unknown }, SentError> = {
    ...(transferHandlers.get("throw") as TransferHandler<{ value: unknown }, SentError>),
    serialize({ value }) {
      const code = value instanceof Refusal ? value.code : undefined;
      return [{ message: messageOf(value), code, isDamage: value instanceof Damage }, []];
    },
    deserialize({ message, code, isDamage }) {
      throw code ? new Refusal(code, message) : new (isDamage ? Damage : Error)(message);
    },
  };
  transferHandlers.set("throw", handler);
}
