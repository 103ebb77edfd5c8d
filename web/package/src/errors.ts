// The package's one error class, and its codes.
/** Why a call failed. */
export type LoamErrorCode =
    /** A value is missing, out of range or not a number. */
    | 'argument'
    /** The terrain has been removed. */
    | 'terrain'
    /** The object has been disposed of. */
    | 'disposed'
    | 'memory'
    /** A query was out of range, or its ground cannot be read. */
    | 'query'
    /** A file or folder does not exist. */
    | 'missing'
    /** A read, a write or a download failed. */
    | 'file'
    /** A file is cut short, or its content is wrong. */
    | 'damaged'
    /** A file is of a newer format, or of a form that Loam does not read. */
    | 'unsupported'
    /** Something else is changing or saving the world. */
    | 'busy'
    /** The ground has not been downloaded yet. The same call may succeed later, and its `Async` form waits. */
    | 'pending';

/** The error that Loam throws. `code` says what kind of failure it is. A call that throws has changed nothing. */
export class LoamError extends Error {
    override readonly name = 'LoamError';
    readonly code: LoamErrorCode;

    constructor(code: LoamErrorCode, message: string, options?: ErrorOptions) {
        super(message, options);
        this.code = code;
    }
}

/** Whether an error only means that some ground has not been downloaded yet. */
export const isPending = (error: unknown) => error instanceof LoamError && error.code === 'pending';
