import { IncomingMessage } from 'node:http';

/** Gets each piece of a body, and then null. */
type Receiver = (chunk: Buffer | null) => void;

/**
 * A request whose body can go from Node's parser straight to a function. As a stream it would flow, end and
 * close in ticks of their own, which was an eighth of a cached read.
 */
export class DivertibleRequest extends IncomingMessage {
  #diverted = false;
  #receiver: Receiver | undefined;

  /** Call it before the handler returns. The stream then gives nothing, and without a receiver the body is dropped. */
  divert(receiver?: Receiver): void {
    this.#diverted = true;
    this.#receiver = receiver;
  }

  override push(chunk: Buffer | null): boolean {
    if (!this.#diverted) return super.push(chunk);
    this.#receiver?.(chunk);
    if (chunk === null) this.emit('end');
    return true;
  }

  static {
    // Node keeps a connection's last request until that has ended, and requests of 1,000 headers would fill the heap.
    // This cannot be a getter of the class, because Node's types declare the property as a field.
    Object.defineProperty(this.prototype, 'readableEnded', {
      get(this: DivertibleRequest): boolean {
        return this.#diverted ? this.complete : Reflect.get(IncomingMessage.prototype, 'readableEnded', this);
      },
    });
  }

  /** Once a response is sent, Node calls this to drain its request. A diverted one holds nothing. */
  override resume(): this {
    return this.#diverted ? this : super.resume();
  }
}
