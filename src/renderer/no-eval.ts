import * as z from 'zod'

// The page's content policy forbids `eval`, and zod would try it as soon as the first schema is made.
z.config({ jitless: true })
