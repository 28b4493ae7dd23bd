// For `node --import`: the machine's clock is off by SHIFT_SECONDS.
const shiftMs = Number(process.env.SHIFT_SECONDS) * 1000;
const realNow = Date.now;

Date.now = () => realNow() + shiftMs;
globalThis.Date = new Proxy(Date, {
  construct: (target, args, as) => Reflect.construct(target, args.length > 0 ? args : [Date.now()], as),
});
