export const TRAILER_TAGS = ["Reviewed-by", "Tested-by", "Acked-by"] as const;
