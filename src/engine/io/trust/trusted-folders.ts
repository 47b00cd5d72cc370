import * as z from 'zod'
import { jsonStore } from '../files/json-store'

const folders = z.array(z.string()).default([])

/** `folders` may run their scripts. `readable` are those whose files any mesh or config may use. */
export const trustedFolders = jsonStore('trusted-folders.json', z.object({ folders, readable: folders }))
