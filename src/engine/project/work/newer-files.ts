export const BODY_MASK_VERSION = 1
