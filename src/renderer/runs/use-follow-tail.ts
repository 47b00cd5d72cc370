import { useCallback, useRef } from 'react'

const NEAR_END_PIXELS = 40

interface FollowTail {
  scrollerRef(scroller: HTMLElement | Window | null): void
  totalListHeightChanged(): void
}

/**
 * Keeps a Virtuoso list at its end until the user scrolls up. Its own `followOutput` asks whether the end is in
 * view, and so lets go when thousands of lines arrive before it has caught up.
 */
export function useFollowTail(): FollowTail {
  const scroller = useRef<HTMLElement>(null)
  const isFollowing = useRef(true)

  const scrollerRef = useCallback((element: HTMLElement | Window | null) => {
    if (!(element instanceof HTMLElement) || element === scroller.current) return
    scroller.current = element
    isFollowing.current = true
    let last = { top: 0, height: 0 }
    element.addEventListener('scroll', () => {
      const { scrollTop: top, scrollHeight: height, clientHeight } = element
      if (height - top - clientHeight < NEAR_END_PIXELS) isFollowing.current = true
      // A list whose rows turn out shorter than guessed moves up by itself.
      else if (last.top - top > Math.max(0, last.height - height)) isFollowing.current = false
      last = { top, height }
    })
  }, [])

  const totalListHeightChanged = useCallback(() => {
    requestAnimationFrame(() => {
      if (isFollowing.current) scroller.current?.scrollTo({ top: scroller.current.scrollHeight })
    })
  }, [])

  return { scrollerRef, totalListHeightChanged }
}
