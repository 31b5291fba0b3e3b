/** Gives a port's messages one at a time, in order. */
export function inbox<Message>(port: MessagePort): () => Promise<Message> {
  const reader = new ReadableStream<Message>({
    start(controller): void {
      port.onmessage = ({ data }: MessageEvent<Message>): void => controller.enqueue(data);
      port.onmessageerror = (): void => controller.error(new Error("A message between workers was lost."));
    },
  }).getReader();
  return async () => (await reader.read()).value as Message;
}
