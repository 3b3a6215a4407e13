declare module "seek-bzip" {
  const bunzip: { decode(input: Buffer, output: { writeByte(byte: number): void }, multistream: boolean): void };
  export default bunzip;
}
