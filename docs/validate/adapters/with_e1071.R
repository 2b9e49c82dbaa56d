# R's e1071 behind the protocol of `nbref validate`.
library(e1071)
library(jsonlite)

# One data frame for training rows and queries, so that their columns agree.
table_of <- function(rows, model, train) {
  if (model == "bernoulli") {
    words <- unique(unlist(rows[train]))
    columns <- lapply(words, function(w) factor(sapply(rows, `%in%`, x = w), c(FALSE, TRUE)))
  } else {
    columns <- lapply(seq_along(rows[[1]]), function(k) {
      cells <- sapply(rows, function(row) if (is.null(row[[k]])) NA else row[[k]])
      # Factors, not characters: with characters naiveBayes leaves K out of the denominator.
      if (model == "gaussian") as.numeric(cells) else factor(cells, unique(na.omit(cells[train])))
    })
  }
  data.frame(setNames(columns, paste0("x", seq_along(columns))))
}

answer <- function(case) {
  if (case$model %in% c("multinomial", "parzen")) {
    return(list(skip = "e1071 has no multinomial or Parzen model"))
  }
  y <- factor(sapply(case$train, `[[`, "y"))
  if (nlevels(y) == 1) return(list(skip = "e1071 needs two classes to predict"))
  train <- seq_along(y)
  x <- table_of(c(lapply(case$train, `[[`, "x"), case$queries), case$model, train)
  model <- naiveBayes(x[train, , drop = FALSE], y, laplace = c(case$settings$alpha, 0)[1])
  p <- predict(model, x[-train, , drop = FALSE], type = "raw")
  list(posteriors = lapply(seq_len(nrow(p)), function(i) as.list(p[i, ])))
}

for (line in readLines(file("stdin"))) {
  case <- parse_json(line)
  reply <- toJSON(c(list(id = case$id), answer(case)), auto_unbox = TRUE, digits = NA)
  writeLines(reply, useBytes = TRUE)
}
