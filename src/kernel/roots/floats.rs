//! Linear systems in floats. Their solutions only steer.
//!
//! A crate for linear algebra would add several seconds to the first build.

/// About the X with A X = B, where each of the `rows` holds a row of A and then one of B. `None` if A is singular.
pub fn solve_roughly(mut rows: Vec<Vec<f64>>) -> Option<Vec<Vec<f64>>> {
    let n = rows.len();
    for j in 0..n {
        let best = (j..n).max_by(|&p, &q| rows[p][j].abs().total_cmp(&rows[q][j].abs()))?;
        rows.swap(j, best);
        let lead = Some(rows[j][j]).filter(|lead| *lead != 0.0)?;
        let pivot = Vec::from_iter(rows[j][j..].iter().map(|x| x / lead));
        for row in &mut rows {
            let factor = row[j];
            (row[j..].iter_mut().zip(&pivot)).for_each(|(x, p)| *x -= factor * p);
        }
        rows[j][j..].copy_from_slice(&pivot);
    }
    Some(rows.iter_mut().map(|row| row.split_off(n)).collect())
}
