import { EntitySchema } from '@mikro-orm/postgresql';

export interface Post {
  id: number;
  slug: string;
  title: string;
  author: string;
}

export const Post = new EntitySchema<Post>({
  name: 'Post',
  properties: {
    id: { type: 'integer', primary: true },
    slug: { type: 'text', unique: true },
    title: { type: 'text' },
    author: { type: 'text' },
  },
});

export interface Comment {
  id: number;
  postId: number;
  text: string;
  author: string;
}

export const Comment = new EntitySchema<Comment>({
  name: 'Comment',
  properties: {
    id: { type: 'integer', primary: true },
    postId: { type: 'integer', index: true },
    text: { type: 'text' },
    author: { type: 'text' },
  },
});
