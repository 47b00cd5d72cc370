/** A small weighted least-squares problem, gathered a row at a time and solved by Cholesky factoring. */
export class LeastSquares {
  private readonly normal: Float64Array
  private readonly right: Float64Array

  constructor(private readonly count: number) {
    this.normal = new Float64Array(count * count)
    this.right = new Float64Array(count)
  }

  /** Asks that `row` times the solution be `wanted`. */
  addRow(row: Float64Array, wanted: number, weight: number): void {
    const { normal, right, count } = this
    for (let i = 0; i < count; i++) {
      const scaled = row[i] * weight
      if (scaled === 0) continue
      right[i] += scaled * wanted
      for (let j = 0; j <= i; j++) normal[i * count + j] += scaled * row[j]
    }
  }

  /** Asks that one unknown be `wanted`. Each needs some weight of this kind, or the system may be singular. */
  addValue(index: number, wanted: number, weight: number): void {
    this.normal[index * this.count + index] += weight
    this.right[index] += wanted * weight
  }

  /** Uses up the rows. */
  solve(): Float64Array {
    const { normal, right, count } = this
    for (let i = 0; i < count; i++) {
      for (let j = 0; j <= i; j++) {
        let sum = normal[i * count + j]
        for (let k = 0; k < j; k++) sum -= normal[i * count + k] * normal[j * count + k]
        normal[i * count + j] = i === j ? Math.sqrt(sum) : sum / normal[j * count + j]
      }
      for (let k = 0; k < i; k++) right[i] -= normal[i * count + k] * right[k]
      right[i] /= normal[i * count + i]
    }
    for (let i = count - 1; i >= 0; i--) {
      for (let k = i + 1; k < count; k++) right[i] -= normal[k * count + i] * right[k]
      right[i] /= normal[i * count + i]
    }
    return right
  }
}
