/** A character's body is read as a workspace's is, so an FBX or a .blend goes through Blender. */
export { loadBody } from '../../engine/adapters/sources/body-cache'
